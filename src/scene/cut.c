#include "scene/cut.h"

static int longest_axis(const vc_item *items, uint32_t count) {
    float min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
    uint32_t step = count / 64 + 1; /* a sample is enough to choose by */
    for (uint32_t i = 0; i < count; i += step) {
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = VC_MIN(min[axis], items[i].center[axis]);
            max[axis] = VC_MAX(max[axis], items[i].center[axis]);
        }
    }
    int longest = max[1] - min[1] > max[0] - min[0];
    return max[2] - min[2] > max[longest] - min[longest] ? 2 : longest;
}

/* Moves the items below the limit to the front, without a branch to mispredict. */
static uint32_t partition(vc_item *items, uint32_t count, int axis, float limit) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        vc_item moved = items[i];
        items[i] = items[below];
        items[below] = moved;
        below += moved.center[axis] < limit;
    }
    return below;
}

/* Quickselect. */
void vc_cut_across(vc_item *items, uint32_t count, uint32_t wanted, int axis) {
    for (uint32_t random = count; wanted && wanted < count;) {
        random = vc_hash(random, count + 1);
        float pivot = items[(uint64_t)random * count >> 32].center[axis];
        uint32_t below = partition(items, count, axis, pivot);
        if (below >= wanted) {
            count = below;
            continue;
        }
        /* With the pivot the lowest, take all its equals at once, or many of them would be slow. */
        if (!below)
            below = VC_MIN(wanted, partition(items, count, axis, nextafterf(pivot, INFINITY)));
        items += below;
        count -= below;
        wanted -= below;
    }
}

void vc_cut(vc_item *items, const uint32_t *starts, uint32_t runs) {
    for (uint32_t width = VC_NODE_SIZE; width > 1; width /= 2) {
        for (uint32_t part = 0; part < VC_NODE_SIZE; part += width) {
            uint32_t first = starts[runs * part / VC_NODE_SIZE];
            uint32_t middle = starts[runs * (part + width / 2) / VC_NODE_SIZE];
            uint32_t end = starts[runs * (part + width) / VC_NODE_SIZE];
            if (first < middle && middle < end)
                vc_cut_across(items + first, end - first, middle - first,
                              longest_axis(items + first, end - first));
        }
    }
}
