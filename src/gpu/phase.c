/* The plan of one phase of a frame:
 *
 *   blocks -> objects -+-> instances -> batches -+         +------------------------+
 *                      +-> items ----------------+-> sort -+-> clusters -> indices -+-> commands
 *
 * Its steps depend on what kinds of draws the scene has, never on what is in view. */
#include "gpu/view.h"

#define STORAGE (VC_BUFFER_READ | VC_BUFFER_WRITE)

/* Enough that few of the clusters' hashes clash. */
#define HISTORY_BITS_A_CLUSTER 4u
#define MOST_HISTORY_BITS (1u << 26)

static uint32_t capped(uint64_t count) {
    return (uint32_t)VC_MIN(count, UINT32_MAX);
}

/* ---- Memory --------------------------------------------------------------------------------- */

static uint32_t take_words(viscull_gpu_view *view, uint64_t words) {
    uint64_t first = view->state_words;
    view->state_words += words;
    return (uint32_t)first;
}

static uint32_t history_words(const viscull_gpu_view *view) {
    const viscull_gpu *gpu = view->gpu;
    if (!gpu->desc.clusters || view->desc.occlusion != VISCULL_GPU_TWO_PHASES)
        return 0;
    uint32_t bits = capped(HISTORY_BITS_A_CLUSTER * gpu->catalogue.jobs.total), words = 1;
    while (32 * words < VC_MIN(bits, MOST_HISTORY_BITS) &&
           16 * words <= vc_window_words(&gpu->planner))
        words *= 2;
    return words;
}

static uint32_t sum_words(uint64_t terms) {
    return 2 * vc_divide_up(capped(terms), VC_THREADS);
}

static void clear(vc_planner *planner, uint32_t first, uint32_t end) {
    VC_BIND_PASS(planner, first, end - first);
    vc_dispatch(planner, VC_KERNEL_CLEAR, end - first);
}

/* What lasts from frame to frame comes first. The counters and the lists have room for two phases.
 */
static void start_state(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    vc_gpu_frame *frame = &view->frame;
    uint32_t history = history_words(view), lasted = frame->new_history + frame->old_history;

    view->state_words = 0;
    frame->verdicts = take_words(view, (uint64_t)view->gpu->block_capacity * VC_LANES / 4);
    uint32_t halves = take_words(view, 2 * history);
    frame->old_history = frame->new_history == halves ? halves : halves + history;
    frame->new_history = 2 * halves + history - frame->old_history;
    frame->history_mask = 32 * history - 1;
    frame->counters = take_words(view, 2 * VC_COUNTERS);
    frame->lists = take_words(view, 4 * (uint64_t)catalogue->list_count);
    frame->open_blocks = take_words(view, view->gpu->block_capacity);
    frame->item_sums = take_words(view, sum_words(catalogue->items.total));
    frame->sums = take_words(view, sum_words(catalogue->jobs.total));

    bool is_new = vc_fit_buffer(planner, &view->state, view->state_words, STORAGE | VC_COPY_READ);
    vc_bind_buffer(planner, VC_ROLE_STATE, &view->state, 0, view->state_words);
    bool has_moved = is_new || lasted != frame->new_history + frame->old_history;
    if (!has_moved)
        clear(planner, frame->new_history, frame->new_history + history);
    clear(planner, has_moved ? 0 : frame->counters, frame->open_blocks);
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

    vc_fit_buffer(planner, &view->arguments, 3, STORAGE | VC_INDIRECT_READ);
    vc_fit_buffer(planner, &view->visible, 2 * view->frame.report_capacity, STORAGE | VC_COPY_READ);
    vc_fit_sheet(planner, &view->items[0], catalogue->items.total);
    vc_fit_sheet(planner, &view->items[1], catalogue->items.total);
    vc_fit_sheet(planner, &view->jobs, catalogue->jobs.total);
    vc_fit_sheet(planner, &outputs->clusters, catalogue->jobs.total);
    vc_fit_buffer(planner, &outputs->instances, catalogue->instances, STORAGE | VC_INSTANCE_READ);
    vc_fit_buffer(planner, &outputs->indices, catalogue->indices.total, STORAGE | VC_INDEX_READ);
    vc_fit_buffer(planner, &outputs->commands, catalogue->commands * VC_COMMAND_WORDS,
                  STORAGE | VC_INDIRECT_READ | VC_INSTANCE_READ);
}

static void describe_frame(viscull_gpu_view *view) {
    const viscull_gpu *gpu = view->gpu;
    const vc_catalogue *catalogue = &gpu->catalogue;
    vc_gpu_frame *frame = &view->frame;
    uint32_t most_listed = VC_MIN(gpu->scene->object_count, vc_window_words(&gpu->planner) / 2);
    frame->lod_mode = view->desc.view.lod;
    frame->hysteresis = view->desc.view.lod_hysteresis;
    frame->tests_clusters = gpu->desc.clusters;
    frame->reports = view->desc.readback;
    frame->report_capacity = frame->reports * VC_MIN(view->desc.readback_capacity, most_listed);
    frame->group_limit = gpu->stats.limits.groups;
    frame->multi_draw = gpu->stats.limits.multi_draw;
    frame->page_bits = gpu->page_bits;
    frame->block_count = gpu->block_count;
    frame->first_section = 2 * gpu->group_capacity;
    frame->section_sets = gpu->section_sets;
    frame->first_batch = catalogue->first_batch;
    frame->batch_count = catalogue->batch_count;
    frame->first_draw = catalogue->first_draw;
    frame->draw_count = catalogue->draws.count;
    frame->command_count = (uint32_t)catalogue->commands;
}

_Static_assert(VC_LOD_FINEST == VISCULL_LOD_FINEST && VC_LOD_ERROR == VISCULL_LOD_ERROR,
               "the kernels take the mode as it is");

static void bind_resources(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    for (uint32_t i = 0; i < VC_SHEETS; i++)
        vc_bind_sheet(planner, VC_ROLE_BLOCKS + i, &view->gpu->sheets[i].resource);
    vc_bind_sheet(planner, VC_ROLE_JOBS, &view->jobs);
    vc_bind_sheet(planner, VC_ROLE_CLUSTERS, &vc_view_outputs(view)->clusters);
    vc_bind_sheet(planner, VC_ROLE_ITEMS, &view->items[0]);
    vc_bind_buffer(planner, VC_ROLE_STATE, &view->state, 0, view->state_words);
    vc_bind_buffer(planner, VC_ROLE_ARGUMENTS, &view->arguments, 0, 3);
    vc_bind_buffer(planner, VC_ROLE_VISIBLE, &view->visible, 0, 2 * view->frame.report_capacity);
}

/* ---- Steps ---------------------------------------------------------------------------------- */

/* Sizes the indirect dispatches that follow. */
static void launch(vc_planner *planner, uint32_t counter, uint32_t each_group_takes,
                   uint64_t most) {
    uint64_t limit = VC_MIN(planner->executor.limits.groups, UINT16_MAX);
    vc_require(planner, most <= limit * limit * each_group_takes, VISCULL_ERROR_DEVICE_LIMIT);
    VC_BIND_PASS(planner, counter, each_group_takes);
    vc_dispatch(planner, VC_KERNEL_LAUNCH, 1);
}

static void scan(vc_planner *planner, uint32_t sums, uint32_t terms, uint32_t total) {
    VC_BIND_PASS(planner, sums, terms, total);
    vc_dispatch(planner, VC_KERNEL_SCAN, 1);
}

/* Runs a kernel for each window onto an output. With no `threads`, the dispatch is indirect. */
static void fill(vc_planner *planner, vc_kernel_name kernel, uint32_t threads, vc_resource *output,
                 uint64_t words) {
    for (uint64_t first = 0; first < words && planner->status == VISCULL_OK;) {
        uint32_t here = (uint32_t)VC_MIN(words - first, vc_window_words(planner));
        VC_BIND_PASS(planner, (uint32_t)first, here);
        vc_bind_buffer(planner, VC_ROLE_WINDOW, output, first, here);
        if (threads)
            vc_dispatch(planner, kernel, threads);
        else
            vc_dispatch_indirect(planner, kernel);
        first += here;
    }
}

static void cull_objects(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    uint32_t batch_items = vc_has_multi_draw(view->gpu) ? catalogue->batch_count : 0;
    vc_dispatch(planner, VC_KERNEL_BLOCKS, view->frame.block_count);
    launch(planner, VC_OPEN_BLOCKS, VC_BLOCKS_A_GROUP, view->frame.block_count);
    vc_dispatch_indirect(planner, VC_KERNEL_OBJECTS);
    fill(planner, VC_KERNEL_INSTANCES, 0, &vc_view_outputs(view)->instances, catalogue->instances);

    vc_bind_sheet(planner, VC_ROLE_TARGET, &view->items[0]);
    if (catalogue->items.total > batch_items)
        vc_dispatch_indirect(planner, VC_KERNEL_ITEMS);
    vc_dispatch(planner, VC_KERNEL_BATCHES, batch_items);
}

/* Returns the sheet that is left over. */
static vc_resource *sort_items(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    uint64_t most = view->gpu->catalogue.items.total;
    uint32_t passes = vc_sort_passes(most);
    launch(planner, VC_ITEMS, VC_THREADS, most);
    for (uint32_t pass = 0, run = 1; pass < passes; pass++, run *= VC_SORT_WAYS) {
        vc_resource *target = &view->items[(pass + 1) % 2];
        VC_BIND_PASS(planner, run);
        vc_bind_sheet(planner, VC_ROLE_TARGET, target);
        vc_dispatch_indirect(planner, VC_KERNEL_SORT);
        vc_bind_sheet(planner, VC_ROLE_ITEMS, target);
    }
    return &view->items[(passes + 1) % 2];
}

static void compact_clusters(viscull_gpu_view *view, vc_resource *starts) {
    vc_planner *planner = &view->gpu->planner;
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    vc_outputs *outputs = vc_view_outputs(view);
    vc_bind_sheet(planner, VC_ROLE_TARGET, starts);
    vc_dispatch_indirect(planner, VC_KERNEL_EXPAND);
    scan(planner, view->frame.item_sums, VC_ITEMS, VC_JOBS);

    launch(planner, VC_JOBS, VC_THREADS, catalogue->jobs.total);
    vc_bind_sheet(planner, VC_ROLE_STARTS, starts);
    vc_bind_sheet(planner, VC_ROLE_TARGET, &view->jobs);
    vc_dispatch_indirect(planner, VC_KERNEL_CLUSTERS);
    scan(planner, view->frame.sums, VC_JOBS, VC_DRAWN_CLUSTERS);

    launch(planner, VC_JOBS, VC_THREADS / VC_LANES, catalogue->jobs.total);
    vc_bind_sheet(planner, VC_ROLE_TARGET, &outputs->clusters);
    fill(planner, VC_KERNEL_INDICES, 0, &outputs->indices, catalogue->indices.total);
}

static void hand_over(viscull_gpu_view *view) {
    viscull_gpu *gpu = view->gpu;
    const vc_catalogue *catalogue = &gpu->catalogue;
    vc_outputs *outputs = vc_view_outputs(view);
    uint32_t pulling = catalogue->has_pulled ? VC_VERTEX_TEXTURE_READ : 0;
    uint32_t users = catalogue->has_single_commands ? VC_INSTANCE_READ : 0;
    const vc_use uses[] = {{&outputs->commands, VC_INDIRECT_READ | users},
                           {&outputs->instances, catalogue->instances ? VC_INSTANCE_READ : 0},
                           {&outputs->indices, catalogue->indices.total ? VC_INDEX_READ : 0},
                           {&outputs->clusters, pulling},
                           {&gpu->sheets[VC_SHEET_OBJECTS].resource, pulling},
                           {&gpu->sheets[VC_SHEET_GEOMETRY].resource, pulling}};
    vc_plan_hand_over(&gpu->planner, uses, sizeof uses / sizeof *uses);
}

void vc_run_phase(viscull_gpu_view *view, void *commands, uint32_t phase,
                  const viscull_gpu_depth *depth) {
    vc_planner *planner = &view->gpu->planner;
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    vc_gpu_frame *frame = &view->frame;
    if (phase != VC_LATE_PHASE) {
        describe_frame(view);
        fit_resources(view);
        start_state(view);
    }
    if (phase != VC_EARLY_PHASE) {
        frame->counters += VC_COUNTERS;
        frame->lists += 2 * catalogue->list_count;
    }
    frame->phase = phase;
    vc_lay_out_pyramids(view, depth);
    bind_resources(view);
    vc_bind_data(planner, VC_ROLE_FRAME, frame, sizeof *frame);

    vc_plan_pyramids(view, depth);
    cull_objects(view);
    vc_resource *spare = catalogue->items.total ? sort_items(view) : NULL;
    if (catalogue->jobs.total)
        compact_clusters(view, spare);
    fill(planner, VC_KERNEL_COMMANDS, frame->command_count, &vc_view_outputs(view)->commands,
         catalogue->commands * VC_COMMAND_WORDS);
    if (frame->reports && phase != VC_EARLY_PHASE)
        vc_plan_readback(view, frame->counters - VC_COUNTERS);
    hand_over(view);
    vc_run_plan(planner, commands);
}
