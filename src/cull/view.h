/* A view's working memory, and the stages of a frame. */
#ifndef VC_VIEW_H
#define VC_VIEW_H

#include "cull/clusters.h"
#include "cull/occluders.h"
#include "cull/pacing.h"
#include "raster/buffer.h"
#include "scene/scene.h"

typedef struct vc_tally {
    uint32_t kept, too_small, occluded, unbounded;
} vc_tally;

/* One task's input and output. */
typedef struct vc_worker {
    uint32_t first_output;
    vc_tally tally;
    char padding[64]; /* keeps tasks off each other's cache lines */
} vc_worker;

/* What decides sizes and LODs; see detail.h. */
typedef struct vc_detail {
    float min_pixels, min_distance, max_distance;
    double distance_scale; /* from the bias */
    double error_limit;    /* in world units, at a depth of 1 straight ahead */
    vc_vec forward;
    double corner_cosine; /* of the widest angle between `forward` and a ray on the screen */

    /* With hysteresis, for each object: its generation, above the LOD that it was last drawn at. */
    VC_ARRAY(uint32_t) history;
} vc_detail;

struct viscull_view {
    const viscull_scene *scene;
    viscull_view_desc desc; /* with its instruction set chosen */
    vc_pacing pacing;

    vc_camera camera;
    uint32_t hidden_layers;
    vc_detail detail;
    viscull_buffer buffer;

    vc_occluder_pass occluders;
    vc_worker workers[VC_MAX_TASKS];
    vc_visits twigs; /* those that may hold something visible */

    VC_ARRAY(uint32_t) user;
    VC_ARRAY(uint8_t) lod;
    VC_ARRAY(vc_keyed) order;   /* depths, if the result is to be sorted */
    VC_ARRAY(uint32_t) objects; /* indices, if clusters are to be culled */
    vc_cluster_pass clusters;
};

/* Marks a visit to what the buffer hides, made only to count it. */
#define VC_HIDDEN 0x80000000u

static inline void vc_enter_stage(const viscull_view *view, viscull_stage stage) {
    if (view->desc.profiler.enter)
        view->desc.profiler.enter(view->desc.profiler.context, stage);
}

static inline vc_sieve vc_view_sieve(const viscull_view *view) {
    return (vc_sieve){view->scene, &view->camera.frustum, view->hidden_layers};
}

/* The second pass. It uses the buffer if that is ready. False if there is no memory. */
bool vc_list_visible(viscull_view *view, vc_tally *tally);

/* Fills view->twigs, and counts what is hidden without a look at its twigs. */
VC_DECLARE_KERNEL(bool, vc_find_twigs, (viscull_view *, uint32_t *occluded));

/* Writes the visible objects of some twigs to the view's lists, from the worker's first output. */
VC_DECLARE_KERNEL(void, vc_list_twigs,
                  (const viscull_view *, const vc_visit *, uint32_t count, vc_worker *));

#endif
