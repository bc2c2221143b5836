/* An executor with no device. It asserts that every step keeps to its limits and has the barriers
 * that it needs, and it carries out uploads, so that sheets can be looked at. */
#ifndef TESTS_RECORDER_H
#define TESTS_RECORDER_H

#include "fixture.h"
#include "gpu/mirror.h"

/* Since the last frame began. */
typedef struct recorded {
    uint32_t steps, plans, creations, draw_calls, pyramid_dispatches, indirect_dispatches;
    uint32_t windows; /* the most that one output was written through */
    uint32_t most_rows;
    uint64_t data_bytes, commands;
    uint32_t waits_for_draws; /* barriers */
    uint32_t handed_over;     /* the accesses that the last hand-over made way for */
} recorded;

typedef struct recorder {
    viscull_gpu_limits limits;
    bool keeps_texels;
    bool is_busy;             /* no readback is ready */
    uint32_t refuse, errands; /* the number of the call that fails, from 1; and those so far */
    uint32_t counters[2][VC_COUNTERS]; /* of each phase, for every readback */
    uint32_t slot;
    recorded frame;
    struct held *resources;
} recorder;

vc_executor recorder_executor(recorder *device);

/* With `keeps_texels`. It asserts that the texel has been uploaded. */
vc_texel recorder_texel(const vc_resource *sheet, uint32_t address);

#endif
