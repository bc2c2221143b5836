/* Describes a frame to the kernels, and makes room for all that they may write. */
#include "gpu/view.h"

#define STORAGE (VC_BUFFER_READ | VC_BUFFER_WRITE)

/* Enough that few of the clusters' hashes clash. */
#define HISTORY_BITS_A_CLUSTER 4u
#define MOST_HISTORY_BITS (1u << 26)

/* The last row of an indirect dispatch is whole, so short rows waste few groups. */
#define MOST_ROW_BITS 8u

/* The runs that one pass merges when every item is in view. */
#define MOST_WAYS 32u

/* For so few, a thread each costs less than finding out first how many are needed. That is not
 * assumed of the weakest devices. */
#define FEW_SLOTS 10000u
#define FEW_JOBS 16384u

_Static_assert(VC_LOD_FINEST == VISCULL_LOD_FINEST && VC_LOD_ERROR == VISCULL_LOD_ERROR,
               "the kernels take the mode as it is");

static uint32_t capped(uint64_t count) {
    return (uint32_t)VC_MIN(count, UINT32_MAX);
}

static void describe_frame(viscull_gpu_view *view) {
    const viscull_gpu *gpu = view->gpu;
    const vc_catalogue *catalogue = &gpu->catalogue;
    vc_gpu_frame *frame = &view->frame;
    frame->lod_mode = view->desc.view.lod;
    frame->hysteresis = view->desc.view.lod_hysteresis;
    frame->tests_clusters = gpu->desc.clusters;
    frame->reports = view->desc.readback || view->rest.is_probing;
    frame->row_bits = VC_MIN(vc_highest_bit(gpu->stats.limits.workgroups), MOST_ROW_BITS);
    frame->multi_draw = gpu->stats.limits.multi_draw;
    frame->draw_count = gpu->stats.limits.draw_count;
    frame->page_bits = gpu->page_bits;
    bool is_wide = gpu->stats.limits.threads >= VC_WIDE_THREADS;
    frame->first_run = is_wide ? VC_WIDE_THREADS : VC_THREADS;
    /* The last merge also tells the clusters' kernel where to start. */
    frame->merges = catalogue->jobs.total > 0;
    for (uint64_t run = frame->first_run * (frame->merges ? MOST_WAYS : 1);
         run < catalogue->items.total; run *= MOST_WAYS)
        frame->merges++;
    frame->opens_all = is_wide && gpu->block_count <= FEW_SLOTS / VC_LANES;
    view->runs_all_jobs = is_wide && catalogue->jobs.total <= FEW_JOBS;
    frame->item_capacity = capped(catalogue->items.total);
    frame->block_count = gpu->block_count;
    frame->block_capacity = gpu->block_capacity;
    frame->first_section = 2 * gpu->group_capacity;
    frame->section_sets = gpu->section_sets;
    frame->first_batch = catalogue->first_batch;
    frame->first_crew = catalogue->first_crew;
}

static void check_launches(viscull_gpu_view *view) {
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    uint64_t most = (uint64_t)view->gpu->stats.limits.workgroups << view->frame.row_bits;
    vc_require(&view->gpu->planner,
               view->frame.block_count <= most * VC_BLOCKS_A_GROUP &&
                   catalogue->jobs.total <= most * VC_CLUSTERS_A_GROUP,
               VISCULL_ERROR_DEVICE_LIMIT);
}

static uint32_t job_groups(const viscull_gpu_view *view) {
    return vc_divide_up(capped(view->gpu->catalogue.jobs.total), VC_THREADS);
}

static void fit_resources(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    vc_outputs *outputs = vc_view_outputs(view);
    /* The last frame to use this part of a ring is finished, so its draws need no barrier. */
    vc_resource *const ring[] = {&outputs->commands, &outputs->instances, &outputs->indices,
                                 &outputs->clusters};
    for (size_t i = 0; view->desc.ring && i < sizeof ring / sizeof ring[0]; i++)
        ring[i]->written = ring[i]->read = 0;

    vc_fit_buffer(planner, &view->launches, VC_LAUNCH_WORDS, STORAGE | VC_INDIRECT_READ);
    vc_fit_buffer(planner, &view->cluster_launch, 3, STORAGE | VC_INDIRECT_READ);
    for (int i = 0; i < 2; i++)
        vc_fit_sheet(planner, &view->items[i], 2 * catalogue->items.total + job_groups(view));
    vc_fit_sheet(planner, &view->jobs, 2 * catalogue->jobs.total);
    vc_fit_sheet(planner, &outputs->clusters, catalogue->jobs.total);
    vc_fit_buffer(planner, &outputs->instances, catalogue->instances, STORAGE | VC_INSTANCE_READ);
    vc_fit_buffer(planner, &outputs->indices, catalogue->indices.total, STORAGE | VC_INDEX_READ);
    vc_fit_buffer(planner, &outputs->commands, catalogue->commands * VC_COMMAND_WORDS,
                  STORAGE | VC_INDIRECT_READ | VC_INSTANCE_READ);
}

/* ---- The state ------------------------------------------------------------------------------ */

static uint32_t take_words(viscull_gpu_view *view, uint64_t words) {
    uint64_t first = view->state_words;
    view->state_words += words;
    return (uint32_t)first;
}

static uint32_t history_words(const viscull_gpu_view *view) {
    const viscull_gpu *gpu = view->gpu;
    if (!gpu->desc.clusters || view->desc.occlusion != VISCULL_GPU_OCCLUSION_TWO_PHASES)
        return 0;
    uint32_t bits = capped(HISTORY_BITS_A_CLUSTER * gpu->catalogue.jobs.total), words = 1;
    while (32 * words < VC_MIN(bits, MOST_HISTORY_BITS) &&
           16 * words <= vc_window_words(&gpu->planner))
        words *= 2;
    return words;
}

static uint64_t words_of_a_phase(const viscull_gpu_view *view) {
    return 2 * ((uint64_t)view->gpu->catalogue.list_count + job_groups(view));
}

/* The readback's list takes what a binding has left. */
static uint32_t report_capacity(const viscull_gpu_view *view) {
    uint64_t room = vc_window_words(&view->gpu->planner);
    uint32_t wanted = VC_MIN(view->desc.readback_capacity, view->gpu->scene->object_count);
    return view->desc.readback *
           (uint32_t)VC_MIN(wanted, (room - VC_MIN(view->state_words, room)) / 2);
}

/* The two halves of the history take turns. They lie on each side of what starts at zero, so that
 * one range of words is all that a frame must clear. */
static void start_state(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    vc_gpu_frame *frame = &view->frame;
    uint32_t history = history_words(view), blocks = frame->block_capacity;
    uint32_t last_low = VC_MIN(frame->old_history, frame->new_history);

    view->state_words = 0;
    frame->verdicts = take_words(view, (uint64_t)blocks * VC_LANES / 4);
    frame->showing = take_words(view, blocks);
    uint32_t low = take_words(view, history);
    frame->counters = take_words(view, VC_FRAME_COUNTERS);
    frame->lists = take_words(view, 2 * words_of_a_phase(view));
    frame->sums = frame->lists + 2 * view->gpu->catalogue.list_count;
    uint32_t high = take_words(view, history);
    frame->open_blocks = take_words(view, blocks);
    frame->report_capacity = report_capacity(view);
    frame->visible = take_words(view, 2 * (uint64_t)frame->report_capacity);

    bool fills_low = frame->new_history != low;
    frame->new_history = fills_low ? low : high;
    frame->old_history = fills_low ? high : low;
    frame->history_mask = 32 * history - 1;

    bool is_new = vc_fit_buffer(planner, &view->state, view->state_words, STORAGE | VC_COPY_READ);
    bool has_moved = is_new || low != last_low;
    uint32_t first = has_moved ? 0 : fills_low ? low : frame->counters;
    uint32_t end = fills_low && !has_moved ? high : high + history;
    view->cleared_words = end - first;
    vc_bind_buffer(planner, VC_ROLE_STATE, &view->state, 0, view->state_words);
    vc_bind_buffer(planner, VC_ROLE_LAUNCHES, &view->launches, 0, VC_LAUNCH_WORDS);
    VC_BIND_PASS(planner, first, end - first);
    vc_dispatch(planner, VC_KERNEL_CLEAR, end - first);
}

void vc_prepare_frame(viscull_gpu_view *view) {
    describe_frame(view);
    check_launches(view);
    fit_resources(view);
    start_state(view);
}

void vc_turn_to_last_phase(viscull_gpu_view *view) {
    view->frame.counters += VC_COUNTERS;
    view->frame.lists += (uint32_t)words_of_a_phase(view);
    view->frame.sums += (uint32_t)words_of_a_phase(view);
}
