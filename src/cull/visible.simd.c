/* The second pass's steps: from the root to twigs, and from twigs to the lists. */
#include "cull/order.h"
#include "cull/sifting.h"

bool VC_SIMD(vc_find_twigs)(viscull_view *view, vc_tally *tally) {
    const vc_tree *tree = &view->scene->tree;
    vc_walker walker = vc_walker_of(view);
    vc_look stack[VC_WALK_STACK];
    uint32_t depth = 0;
    stack[depth++] = vc_look_at_root(view);

    while (depth) {
        vc_look look = stack[--depth];
        const vc_node *node = vc_node_at(tree, look.index);
        vc_children children;
        uint32_t lanes = vc_open_node(&walker, node, look, &children, tally);
        if (!VC_RESERVE(&view->scene->allocator, view->twigs, VC_NODE_SIZE))
            return false;
        while (lanes) {
            uint32_t lane = vc_take_bit(&lanes);
            vc_look next = vc_look_at_child(node, &children, lane);
            if (vc_is_twig(node, lane)) {
                view->twigs.items[view->twigs.count++] = next;
            } else {
                vc_prefetch_all(vc_node_at(tree, next.index), sizeof *node);
                stack[depth++] = next;
            }
        }
    }
    return true;
}

static void write_details(const viscull_view *view, const vc_block *block, uint32_t set,
                          uint32_t at) {
    bool lists_objects = vc_lists_objects(view), is_sorted = vc_is_sorted(view);
    for (; set; at++) {
        uint32_t lane = vc_take_bit(&set), object = block->object[lane];
        if (block->with_lods >> lane & 1)
            view->lod.items[at] = vc_draw_lod(view, object);
        if (lists_objects)
            view->objects.items[at] = object;
        if (is_sorted)
            vc_write_keys(view, at, object, vc_add(block->origin, vc_block_center(block, lane)));
    }
}

static void deliver(const viscull_view *view, vc_parcels *parcels, vc_worker *worker) {
    vc_settle_parcels(view, parcels);
    uint32_t lods = view->desc.lod == VISCULL_LOD_FINEST ? 0 : UINT32_MAX;
    bool all_have_details = vc_is_sorted(view) || vc_lists_objects(view);
    for (const vc_parcel *p = parcels->items; p < parcels->items + parcels->count; p++) {
        uint32_t at = worker->first_output + worker->tally.kept;
        worker->tally.kept += vc_copy_users(p->block, p->kept, view->user.items + at);
        memset(view->lod.items + at, 0, VC_BLOCK_SIZE);
        if (p->kept & p->block->with_lods & lods || all_have_details)
            write_details(view, p->block, p->kept, at);
    }
    parcels->count = 0;
}

void VC_SIMD(vc_list_twigs)(const viscull_view *view, vc_range some, vc_worker *worker) {
    const vc_tree *tree = &view->scene->tree;
    const vc_look *twigs = view->twigs.items;
    vc_walker walker = vc_walker_of(view);
    vc_parcels parcels = {.count = 0};
    vc_look stack[VC_WALK_STACK];
    for (uint32_t next = some.begin, depth = 0; depth || next < some.end;) {
        vc_look look = depth ? stack[--depth] : twigs[next++];
        if (next < some.end)
            vc_prefetch_all(vc_node_at(tree, twigs[next].index), sizeof(vc_node));
        const vc_node *node = vc_node_at(tree, look.index);
        vc_children children;
        for (uint32_t lanes = vc_open_node(&walker, node, look, &children, &worker->tally);
             lanes;) {
            vc_look child = vc_look_at_child(node, &children, vc_take_bit(&lanes));
            if (node->height)
                stack[depth++] = child;
            else
                parcels.count += vc_open_block(view, child, UINT32_MAX,
                                               &parcels.items[parcels.count], &worker->tally);
            if (parcels.count == VC_MOST_PARCELS)
                deliver(view, &parcels, worker);
        }
    }
    deliver(view, &parcels, worker);
}
