/* A GPU view's resources, and the parts of its frame. */
#ifndef VC_GPU_VIEW_H
#define VC_GPU_VIEW_H

#include "gpu/eye.h"
#include "gpu/mirror.h"

/* What the host's draws read. The late phase writes them again. */
typedef struct vc_outputs {
    vc_resource commands, instances, indices, clusters;
} vc_outputs;

/* One frame's counters and objects, on their way back. */
typedef struct vc_readback {
    vc_resource buffer;
    uint64_t frame; /* 0 if it has none */
    uint64_t fixed_bytes;
    uint32_t objects, capacity, sort_passes;
} vc_readback;

typedef enum vc_progress {
    VC_NO_DRAWS,
    VC_EARLY_DRAWS,
    VC_LAST_DRAWS
} vc_progress;

struct viscull_gpu_view {
    viscull_gpu *gpu;
    viscull_gpu_view_desc desc;
    viscull_view *cpu; /* reads the cameras, and draws occluders in software */

    uint64_t culled_frame;
    vc_progress progress;
    vc_gpu_frame frame;
    uint64_t state_words, pyramid_words;
    vc_lens lenses[2];

    vc_resource state, arguments, pyramid, visible;
    vc_resource items[2], jobs;
    vc_outputs outputs[VISCULL_GPU_MAX_FRAMES];
    vc_readback readbacks[VISCULL_GPU_MAX_FRAMES];
    VC_ARRAY(uint32_t) read; /* what viscull_gpu_read last returned */
};

static inline vc_outputs *vc_view_outputs(viscull_gpu_view *view) {
    return &view->outputs[view->desc.ring ? vc_frame_slot(view->gpu) : 0];
}

static inline uint32_t vc_sort_passes(uint64_t items) {
    uint32_t passes = 0;
    for (uint64_t run = 1; run < items; run *= VC_SORT_WAYS)
        passes++;
    return passes;
}

/* Sizes the eyes' pyramids, and tells the frame of them. Without `depth` they are the CPU's. */
void vc_lay_out_pyramids(viscull_gpu_view *view, const viscull_gpu_depth *depth);

/* The frame must be bound. */
void vc_plan_pyramids(viscull_gpu_view *view, const viscull_gpu_depth *depth);

/* Plans and runs one phase. `depth` is null unless its pyramid is made from one. */
void vc_run_phase(viscull_gpu_view *view, void *commands, uint32_t phase,
                  const viscull_gpu_depth *depth);

/* The counters of the early phase come first, then those of the last. */
void vc_plan_readback(viscull_gpu_view *view, uint32_t first_counter);

#endif
