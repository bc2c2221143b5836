#include "polygon.h"

#include "render/algebra.h"

/* A split adds one corner at most. Only rounding can ask for more, and those lie in a line. */
static void add_corner(polygon *shape, spot corner) {
    if (shape->count < POLYGON_MAX_CORNERS)
        shape->corners[shape->count++] = corner;
}

polygon polygon_split(polygon *shape, ramp side) {
    polygon inside, outside;
    inside.count = outside.count = 0;
    for (int i = 0; i < shape->count; i++) {
        spot from = shape->corners[i], to = shape->corners[i + 1 < shape->count ? i + 1 : 0];
        double start = ramp_at(side, from), end = ramp_at(side, to);
        add_corner(start >= 0 ? &inside : &outside, from);
        if ((start >= 0) == (end >= 0))
            continue;
        double along = start / (start - end);
        spot crossing = {from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)};
        add_corner(&inside, crossing);
        add_corner(&outside, crossing);
    }
    if (outside.count > 0)
        *shape = inside;
    return outside;
}

spot polygon_middle(const polygon *shape) {
    spot sum = {0, 0};
    for (int i = 0; i < shape->count; i++)
        sum = (spot){sum.x + shape->corners[i].x, sum.y + shape->corners[i].y};
    return (spot){sum.x / shape->count, sum.y / shape->count};
}

static bool find_in_row(const polygon *shape, double y, spot *found) {
    double left = INFINITY, right = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        spot from = shape->corners[i], to = shape->corners[(i + 1) % shape->count];
        if (from.y == to.y || y < lesser(from.y, to.y) || y > greater(from.y, to.y))
            continue;
        double x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
        left = lesser(left, x);
        right = greater(right, x);
    }
    *found = (spot){floor((left + right) / 2) + 0.5, y};
    return found->x >= left && found->x <= right;
}

bool polygon_find_pixel(const polygon *shape, spot *found) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        low = lesser(low, shape->corners[i].y);
        high = greater(high, shape->corners[i].y);
    }
    int first = (int)ceil(low - 0.5), rows = (int)floor(high - 0.5) + 1 - first;
    for (int i = 0; i < rows; i++) {
        int row = first + (i + rows / 2) % rows;
        if (find_in_row(shape, row + 0.5, found))
            return true;
    }
    return false;
}
