/* Convex polygons on the screen, in pixels. */
#ifndef TOOL_SIGHT_POLYGON_H
#define TOOL_SIGHT_POLYGON_H

#include <math.h>
#include <stdbool.h>

#define POLYGON_MAX_CORNERS 32

typedef struct spot {
    double x, y;
} spot;

/* A linear function of the screen: ax + by + c. As a side, its inside is where that is positive. */
typedef struct ramp {
    double a, b, c;
} ramp;

typedef struct polygon {
    spot corners[POLYGON_MAX_CORNERS];
    int count;
} polygon;

static inline double ramp_at(ramp slope, spot at) {
    return slope.a * at.x + slope.b * at.y + slope.c;
}

/* Moves a side outward by some pixels. */
static inline ramp ramp_widen(ramp side, double pixels) {
    side.c += pixels * sqrt(side.a * side.a + side.b * side.b);
    return side;
}

/* Whether a spot is inside a side that was widened, with no square root. */
static inline bool ramp_admits(ramp side, double pixels, spot at) {
    double value = ramp_at(side, at);
    return value > 0 || value * value < pixels * pixels * (side.a * side.a + side.b * side.b);
}

/* Leaves the inside in `shape`, and returns the outside. Either may have no corners. */
polygon polygon_split(polygon *shape, ramp side);

/* The mean of the corners. */
spot polygon_middle(const polygon *shape);

/* Finds a pixel centre in the polygon, toward its middle. False if it holds none. */
bool polygon_find_pixel(const polygon *shape, spot *found);

#endif
