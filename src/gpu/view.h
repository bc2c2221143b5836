/* A GPU view's resources, and the parts of its frame. */
#ifndef VC_GPU_VIEW_H
#define VC_GPU_VIEW_H

#include "gpu/eye.h"
#include "gpu/rest.h"

/* What the host's draws read. The late phase writes them again. */
typedef struct vc_outputs {
    vc_resource commands, instances, indices, clusters;
} vc_outputs;

/* Which of their kinds a phase runs. */
typedef struct vc_kernels_used {
    vc_kernel_name blocks, objects, sort, clusters;
} vc_kernels_used;

/* One frame's counters and objects, on their way back. */
typedef struct vc_readback {
    vc_resource buffer;
    uint64_t frame; /* 0 if it has none */
    uint32_t objects, capacity;

    /* What its traffic depends on, beside the counters. */
    uint64_t depth_bytes, pyramid_bytes;
    vc_kernel_name depth_kernel;
    vc_kernels_used used[2];
    uint32_t cleared_words, block_count, merges;
    bool has_two_phases, opens_all;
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
    vc_rest rest;
    vc_gpu_frame frame;
    uint64_t state_words, pyramid_words;
    vc_lens lenses[2];
    uint32_t cleared_words;
    bool runs_all_jobs;      /* that there is room for, and not only those that a phase has */
    vc_kernels_used used[2]; /* by the early phase, and by the last */

    vc_resource state, launches, cluster_launch, pyramid;
    vc_resource items[2], jobs;
    vc_outputs outputs[VISCULL_GPU_MAX_FRAMES];
    vc_readback readbacks[VISCULL_GPU_MAX_FRAMES];

    /* What viscull_gpu_read last returned. */
    VC_ARRAY(uint32_t) read;
    viscull_gpu_traffic traffic[VC_KERNELS];
};

static inline vc_outputs *vc_view_outputs(viscull_gpu_view *view) {
    return &view->outputs[view->desc.ring ? vc_frame_slot(view->gpu) : 0];
}

/* Describes a new frame to the kernels, and makes room for all that they may write. */
void vc_prepare_frame(viscull_gpu_view *view);

/* Moves on from the early phase's counters, lists and sums to those of the last. */
void vc_turn_to_last_phase(viscull_gpu_view *view);

static inline vc_kernel_name vc_depth_kernel(const viscull_depth_texture *depth) {
    return depth->samples > 1 ? VC_KERNEL_PYRAMID_OF_SAMPLES : VC_KERNEL_PYRAMID_OF_DEPTH;
}

/* Sizes the eyes' pyramids, and tells the frame of them. Without `depth` they are the CPU's. */
void vc_lay_out_pyramids(viscull_gpu_view *view, const viscull_depth_texture *depth);

/* The frame must be bound. */
void vc_plan_pyramids(viscull_gpu_view *view, const viscull_depth_texture *depth);

/* Plans and runs one phase. `depth` is null unless its pyramid is made from one. */
void vc_run_phase(viscull_gpu_view *view, void *commands, uint32_t phase,
                  const viscull_depth_texture *depth);

/* In the last phase: the counters of the early one, and then its own. */
static inline vc_span vc_both_counters(viscull_gpu_view *view) {
    return (vc_span){&view->state, sizeof(uint32_t) * (view->frame.counters - VC_COUNTERS),
                     sizeof(uint32_t[VC_FRAME_COUNTERS])};
}

void vc_plan_readback(viscull_gpu_view *view);

#endif
