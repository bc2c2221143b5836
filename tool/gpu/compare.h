/* Holds a picture of culled draws against one of plain draws, from the same device. */
#ifndef TOOL_GPU_COMPARE_H
#define TOOL_GPU_COMPARE_H

#include "render/judge.h"
#include "renderer.h"

typedef struct comparison {
    wrong_cull *wrong; /* by rising id; from malloc */
    uint32_t wrong_count;
    uint64_t stray_samples; /* where the culled picture has a surface that the other lacks */

    /* Differences that are the device's rounding: surfaces within a few steps of depth, and those
     * that go when the picture moves by less than a step of the sub-pixel grid. */
    uint64_t excused_samples;
} comparison;

/* The renderer has ids, and has just drawn the objects `kept` through the camera. This draws
 * `everything` in their place. Call it before anything else changes. */
bool compare_pictures(renderer *drawing, const shot *camera, draw_list kept, draw_list everything,
                      comparison *found, failure *why);

#endif
