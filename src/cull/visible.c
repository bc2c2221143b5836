/* The second pass: through the tree again, listing what is to be drawn. */
#include "cull/view.h"

/* A whole block is written, however few of its objects are kept. */
#define ROOM_A_TWIG (VC_TWIG_SIZE + VC_BLOCK_SIZE)

typedef struct listing {
    viscull_view *view;
    uint32_t task_count;
} listing;

static bool is_sorted(const viscull_view *view) {
    return view->desc.order != VISCULL_ORDER_ANY;
}

static bool lists_objects(const viscull_view *view) {
    return view->desc.clusters != VISCULL_CLUSTERS_OFF;
}

static void list_twigs(void *data, uint32_t task) {
    const listing *job = data;
    viscull_view *view = job->view;
    vc_range range = vc_task_range(view->twigs.count, task, job->task_count);
    VC_KERNEL(view->desc.simd, vc_list_twigs)
    (view, view->twigs.items + range.begin, range.end - range.begin, &view->workers[task]);
}

/* Gives each task room for all that its twigs could hold. Sorting needs as much again. */
static bool make_room(viscull_view *view, uint32_t task_count) {
    for (uint32_t task = 0; task < task_count; task++) {
        vc_range range = vc_task_range(view->twigs.count, task, task_count);
        view->workers[task].first_output = range.begin * ROOM_A_TWIG;
        view->workers[task].tally = (vc_tally){0};
    }
    const viscull_allocator *allocator = &view->scene->allocator;
    size_t most = (size_t)view->twigs.count * ROOM_A_TWIG + view->scene->objects.strays.count + 1;
    return VC_RESERVE(allocator, view->user, most) && VC_RESERVE(allocator, view->lod, most) &&
           VC_RESERVE(allocator, view->objects, lists_objects(view) ? most : 0) &&
           VC_RESERVE(allocator, view->order, is_sorted(view) ? 2 * most : 0);
}

static void join_outputs(viscull_view *view, uint32_t task_count, vc_tally *tally) {
    for (uint32_t task = 0; task < task_count; task++) {
        const vc_worker *worker = &view->workers[task];
        size_t from = worker->first_output, to = tally->kept, count = worker->tally.kept;
        memmove(view->user.items + to, view->user.items + from, count * sizeof *view->user.items);
        memmove(view->lod.items + to, view->lod.items + from, count);
        if (lists_objects(view))
            memmove(view->objects.items + to, view->objects.items + from,
                    count * sizeof *view->objects.items);
        if (is_sorted(view))
            memmove(view->order.items + to, view->order.items + from,
                    count * sizeof *view->order.items);
        tally->kept += worker->tally.kept;
        tally->too_small += worker->tally.too_small;
        tally->occluded += worker->tally.occluded;
    }
}

static void sort_by_depth(viscull_view *view, uint32_t count) {
    vc_keyed *order = view->order.items, *unsorted = order + count;
    for (uint32_t i = 0; i < count; i++)
        order[i].value = i;
    vc_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++)
        unsorted[i] = (vc_keyed){view->lod.items[i], view->user.items[i]};
    for (uint32_t i = 0; i < count; i++) {
        view->lod.items[i] = (uint8_t)unsorted[order[i].value].key;
        view->user.items[i] = unsorted[order[i].value].value;
    }
    if (!lists_objects(view))
        return;
    for (uint32_t i = 0; i < count; i++)
        unsorted[i].value = view->objects.items[i];
    for (uint32_t i = 0; i < count; i++)
        view->objects.items[i] = unsorted[order[i].value].value;
}

static void list_strays(viscull_view *view, vc_tally *tally) {
    const viscull_scene *scene = view->scene;
    for (uint32_t i = 0; i < scene->objects.strays.count; i++) {
        const vc_member *stray = vc_stray_at(&scene->objects, i);
        if (!vc_stray_is_kept(&scene->objects, stray, view->hidden_layers))
            continue;
        if (lists_objects(view))
            view->objects.items[tally->kept] = stray->object;
        view->user.items[tally->kept] = stray->user;
        view->lod.items[tally->kept++] = 0;
        tally->unbounded++;
    }
}

bool vc_list_visible(viscull_view *view, vc_tally *tally) {
    vc_enter_stage(view, VISCULL_STAGE_FRUSTUM);
    view->twigs.count = 0;
    if (view->scene->tree.root != VC_NONE &&
        !VC_KERNEL(view->desc.simd, vc_find_twigs)(view, &tally->occluded))
        return false;

    if (viscull_view_buffer(view))
        vc_enter_stage(view, VISCULL_STAGE_QUERIES);
    listing job = {view, vc_task_count(&view->desc.tasks, view->twigs.count, 1)};
    if (!make_room(view, job.task_count))
        return false;
    if (view->twigs.count)
        vc_run(&view->desc.tasks, list_twigs, &job, job.task_count);
    join_outputs(view, job.task_count, tally);
    if (is_sorted(view))
        sort_by_depth(view, tally->kept);
    list_strays(view, tally);
    return true;
}
