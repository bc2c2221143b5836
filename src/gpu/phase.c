/* The plan of one phase of a frame:
 *
 *   blocks -> objects -> sort -> merge -> clusters -> indices -> commands
 *
 * Its steps depend on what kinds of draws the scene has, never on what is in view. */
#include "gpu/view.h"

#define LAUNCH_BYTES sizeof(uint32_t[3])

static vc_kernels_used choose_kernels(const viscull_gpu_view *view) {
    const vc_gpu_frame *frame = &view->frame;
    vc_kernel_name sort = frame->first_run == VC_THREADS ? VC_KERNEL_SORT : VC_KERNEL_SORT_WIDE;
    if (view->pyramid_words || frame->eye_count > 1)
        return (vc_kernels_used){VC_KERNEL_BLOCKS_HIZ, VC_KERNEL_OBJECTS_HIZ, sort,
                                 VC_KERNEL_CLUSTERS_HIZ};
    bool copies_blocks = frame->phase == VC_ONLY_PHASE && view->gpu->catalogue.instances;
    return (vc_kernels_used){copies_blocks ? VC_KERNEL_BLOCKS_WHOLE : VC_KERNEL_BLOCKS,
                             VC_KERNEL_OBJECTS, sort, VC_KERNEL_CLUSTERS};
}

static vc_kernels_used kernels_in_use(const viscull_gpu_view *view) {
    return view->used[view->frame.phase != VC_EARLY_PHASE];
}

static void bind_resources(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    for (uint32_t i = 0; i < VC_SHEETS; i++)
        vc_bind_sheet(planner, VC_ROLE_BLOCKS + i, &view->gpu->sheets[i].resource);
    vc_bind_sheet(planner, VC_ROLE_JOBS, &view->jobs);
    vc_bind_sheet(planner, VC_ROLE_CLUSTERS, &vc_view_outputs(view)->clusters);
    vc_bind_sheet(planner, VC_ROLE_ITEMS, &view->items[0]);
    vc_bind_buffer(planner, VC_ROLE_STATE, &view->state, 0, view->state_words);
    vc_bind_data(planner, VC_ROLE_FRAME, &view->frame, sizeof view->frame);
}

/* Where the groups are that earlier kernels have counted. */
static vc_span counted(viscull_gpu_view *view, uint32_t which) {
    uint32_t word = vc_launch_word(which, view->frame.phase == VC_EARLY_PHASE);
    return (vc_span){&view->launches, sizeof(uint32_t) * word, LAUNCH_BYTES};
}

static void launch_objects(viscull_gpu_view *view, vc_kernel_name kernel) {
    if (view->frame.opens_all)
        vc_dispatch(&view->gpu->planner, kernel, view->frame.block_count * VC_LANES);
    else
        vc_dispatch_indirect(&view->gpu->planner, kernel, counted(view, VC_LAUNCH_OBJECTS));
}

static void launch_jobs(viscull_gpu_view *view, vc_kernel_name kernel, uint32_t threads_each,
                        vc_span groups) {
    viscull_gpu *gpu = view->gpu;
    if (view->runs_all_jobs)
        vc_dispatch(&gpu->planner, kernel, (uint32_t)gpu->catalogue.jobs.total * threads_each);
    else
        vc_dispatch_indirect(&gpu->planner, kernel, groups);
}

/* Binds a window onto an output, and moves `first` past it. False if there is none left. */
static bool next_window(vc_planner *planner, vc_resource *output, uint64_t words, uint64_t *first) {
    uint32_t here = (uint32_t)VC_MIN(words - *first, vc_window_words(planner));
    if (!here || planner->status != VISCULL_OK)
        return false;
    VC_BIND_PASS(planner, (uint32_t)*first, here);
    vc_bind_buffer(planner, VC_ROLE_WINDOW, output, *first, here);
    *first += here;
    return true;
}

static void cull_objects(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    vc_kernels_used kernels = kernels_in_use(view);
    /* There are items to gather even if there are no instances. */
    uint64_t words = VC_MAX(view->gpu->catalogue.instances, 1);
    vc_bind_buffer(planner, VC_ROLE_LAUNCHES, &view->launches, 0, VC_LAUNCH_WORDS);
    vc_bind_sheet(planner, VC_ROLE_TARGET, &view->items[0]);
    bool is_first = true;
    for (uint64_t at = 0; next_window(planner, &vc_view_outputs(view)->instances, words, &at);) {
        if (!view->frame.opens_all && (is_first || kernels.blocks == VC_KERNEL_BLOCKS_WHOLE))
            vc_dispatch(planner, kernels.blocks, view->frame.block_count);
        launch_objects(view, is_first ? kernels.objects : VC_KERNEL_GATHER);
        is_first = false;
    }
}

static void sort_items(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    vc_bind_buffer(planner, VC_ROLE_LAUNCHES, &view->cluster_launch, 0, LAUNCH_BYTES / 4);
    for (uint32_t pass = 0; pass <= view->frame.merges; pass++) {
        vc_resource *target = &view->items[(pass + 1) % 2];
        vc_bind_sheet(planner, VC_ROLE_TARGET, target);
        if (pass > 0)
            VC_BIND_PASS(planner, pass - 1);
        uint64_t threads = view->gpu->catalogue.items.total * (pass > 0 ? VC_SEARCHERS : 1);
        vc_dispatch(planner, pass > 0 ? VC_KERNEL_MERGE : kernels_in_use(view).sort,
                    (uint32_t)VC_MIN(threads, VC_SORTING_THREADS));
        vc_bind_sheet(planner, VC_ROLE_ITEMS, target);
    }
}

static void compact_clusters(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    vc_outputs *outputs = vc_view_outputs(view);
    vc_bind_buffer(planner, VC_ROLE_LAUNCHES, &view->launches, 0, VC_LAUNCH_WORDS);
    vc_bind_sheet(planner, VC_ROLE_TARGET, &view->jobs);
    launch_jobs(view, kernels_in_use(view).clusters, 1,
                (vc_span){&view->cluster_launch, 0, LAUNCH_BYTES});

    uint64_t words = view->gpu->catalogue.indices.total;
    vc_bind_sheet(planner, VC_ROLE_TARGET, &outputs->clusters);
    for (uint64_t at = 0; next_window(planner, &outputs->indices, words, &at);)
        launch_jobs(view, VC_KERNEL_INDICES, VC_LOADERS, counted(view, VC_LAUNCH_INDICES));
}

static void write_commands(viscull_gpu_view *view) {
    vc_planner *planner = &view->gpu->planner;
    uint64_t words = view->gpu->catalogue.commands * VC_COMMAND_WORDS;
    for (uint64_t at = 0; next_window(planner, &vc_view_outputs(view)->commands, words, &at);)
        vc_dispatch(planner, VC_KERNEL_COMMANDS, view->frame.crew_count * VC_THREADS);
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
                  const viscull_depth_texture *depth) {
    const vc_catalogue *catalogue = &view->gpu->catalogue;
    vc_gpu_frame *frame = &view->frame;
    if (phase != VC_LATE_PHASE)
        vc_prepare_frame(view);
    if (phase != VC_EARLY_PHASE)
        vc_turn_to_last_phase(view);
    frame->phase = phase;
    frame->crew_count = phase == VC_EARLY_PHASE ? catalogue->opaque_crews : catalogue->crew_count;
    vc_lay_out_pyramids(view, depth);
    view->used[phase != VC_EARLY_PHASE] = choose_kernels(view);
    bind_resources(view);

    vc_plan_pyramids(view, depth);
    cull_objects(view);
    if (catalogue->items.total)
        sort_items(view);
    if (catalogue->jobs.total)
        compact_clusters(view);
    write_commands(view);
    if (view->desc.readback && phase != VC_EARLY_PHASE)
        vc_plan_readback(view);
    if (phase == VC_LATE_PHASE)
        vc_rest_finish(&view->rest, view->gpu, vc_both_counters(view));
    hand_over(view);
    vc_run_plan(&view->gpu->planner, commands);
}
