/* The library as a contender: a scene on the device, culled and never drawn. */
#ifndef BENCH_GPU_CULLER_H
#define BENCH_GPU_CULLER_H

#include "lens.h"
#include "session.h"

typedef struct culler {
    session *bench;
    const char *name;
    viscull_gpu *gpu;

    /* Set these for the frames that follow. */
    lens optics;
    float lod_bias;
    const viscull_depth_texture *depth; /* of a pre-pass; null for no occlusion */

    /* Of the frame being recorded. */
    viscull_gpu_view *view;
    const char *const *span; /* these passes are marked as one lap */
    bool marks_each, is_in_span;
    uint32_t span_passes;
} culler;

/* It uploads the scene. `desc` needs no frames, limits or profiler. */
culler *culler_create(session *bench, variant kind, viscull_scene *scene, viscull_gpu_desc desc);
void culler_destroy(culler *library);

/* One frame, read back. The frames that are timed read nothing back. */
viscull_gpu_result culler_count(culler *library);

/* The update and the cull of a frame in which nothing has moved: whole, and pass by pass. */
row culler_time(culler *library);

/* The CPU's time in the update and the cull of each. They take turns, and each timed frame comes
 * straight after another, so neither pays for a CPU that slept while it waited for the device. */
void culler_time_recording(culler *const pair[2], double ms[2]);

/* Only a run of passes, between two timestamps. Their names end with a null. */
row culler_time_span(culler *library, const char *const *span);

#endif
