/* The second pass's steps: from the root to twigs, and from twigs to the lists. */
#include "cull/detail.h"
#include "raster/triage.h"
#include "scene/sieve.h"

#define GROUP_SIZE 8

/* Returns the lanes of the children to look into, and counts what is hidden without a look. */
VC_INLINE uint32_t open_node(const viscull_view *view, const vc_projector *projector,
                             const vc_node *node, uint32_t tests, uint32_t left[8],
                             uint32_t *occluded) {
    vc_sieve sieve = vc_view_sieve(view);
    uint32_t lanes = vc_sift_children(&sieve, tests & ~VC_HIDDEN, node, left);
    uint32_t hidden = tests & VC_HIDDEN ? lanes : 0;
    if (view->buffer.state == VC_BUFFER_READY && lanes != hidden) {
        footprint8 print = vc_project_upright(&view->buffer, projector, vc_node_boxes(node));
        hidden = lanes & ~vc_pyramid_shows(&view->buffer, &print, lanes);
    }
    while (hidden) {
        uint32_t lane = vc_take_bit(&hidden);
        *occluded += left[lane] ? 0 : node->population[lane];
        lanes ^= (uint32_t)!left[lane] << lane;
        left[lane] |= VC_HIDDEN;
    }
    return lanes;
}

static vc_projector node_projector(const viscull_view *view) {
    const viscull_buffer *buffer = viscull_view_buffer(view);
    return buffer ? vc_projector_from(buffer, view->scene->tree.origin) : (vc_projector){0};
}

bool VC_SIMD(vc_find_twigs)(viscull_view *view, uint32_t *occluded) {
    const vc_tree *tree = &view->scene->tree;
    vc_sieve sieve = vc_view_sieve(view);
    vc_projector projector = node_projector(view);
    vc_visit stack[VC_WALK_STACK];
    uint32_t depth = 0;
    stack[depth++] = (vc_visit){tree->root, vc_all_tests(&sieve)};

    while (depth) {
        vc_visit visit = stack[--depth];
        const vc_node *node = vc_node_at(tree, visit.index);
        uint32_t tests[8], lanes = open_node(view, &projector, node, visit.tests, tests, occluded);
        if (!VC_RESERVE(&view->scene->allocator, view->twigs, VC_NODE_SIZE))
            return false;
        while (lanes) {
            uint32_t lane = vc_take_bit(&lanes);
            vc_visit next = {node->child[lane], tests[lane]};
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

static uint32_t too_small_objects(const viscull_view *view, const vc_block *block, uint32_t set) {
    uint32_t small = 0;
    if (!vc_camera_limits_objects(&view->detail))
        set &= block->with_lods;
    while (set) {
        uint32_t lane = vc_take_bit(&set);
        small |= (uint32_t)vc_is_too_small(view,
                                           vc_object_at(&view->scene->objects, block->object[lane]))
                 << lane;
    }
    return small;
}

/* The objects of a set whose upright boxes are not hidden; `plain` gets those that surely show. */
VC_INLINE uint32_t unhidden_objects(const viscull_buffer *buffer, const vc_block *block,
                                    uint32_t set, uint32_t *plain) {
    vc_projector projector = vc_projector_from(buffer, block->origin);
    uint32_t unhidden = 0;
    *plain = 0;
    for (uint32_t first = 0; first < block->count; first += 8) {
        box8 boxes = vc_block_boxes(block, first);
        footprint8 print = vc_project_upright(buffer, &projector, boxes);
        uint32_t lanes = vc_pyramid_shows(buffer, &print, set >> first & 0xff);
        if (!lanes)
            continue;
        lanes &= ~vc_cells_hide(buffer, &print, lanes);
        unhidden |= lanes << first;
        *plain |= vc_centers_show(buffer, &projector, boxes, &print, lanes) << first;
    }
    return unhidden;
}

/* Some blocks on their way to the lists. Working on several at once fills the lanes of the last
 * test, and gives the objects' records time to arrive. */
typedef struct group {
    const vc_block *blocks[GROUP_SIZE];
    uint32_t sets[GROUP_SIZE], plain[GROUP_SIZE];
    uint32_t count;
} group;

/* An object that is square to the axes is its box in the block, so its record need not be read. */
VC_INLINE void turn_box(const viscull_view *view, const vc_block *block, uint32_t slot,
                        uint32_t lane, vc_turned_boxes *boxes) {
    if (block->loose >> slot & 1) {
        const vc_object *object = vc_object_at(&view->scene->objects, block->object[slot]);
        vc_turn_box(&view->buffer, &object->transform, vc_object_local_bounds(object), lane, boxes);
        return;
    }
    const vc_pack *pack = &block->packs[slot / 8];
    vc_vec center = vc_add(vc_sub(block->origin, view->camera.eye), vc_block_center(block, slot));
    vc_narrow_lane(center, boxes->center, lane);
    vc_narrow_lane((vc_vec){.x = pack->extent[0][slot % 8]}, boxes->axis[0], lane);
    vc_narrow_lane((vc_vec){.y = pack->extent[1][slot % 8]}, boxes->axis[1], lane);
    vc_narrow_lane((vc_vec){.z = pack->extent[2][slot % 8]}, boxes->axis[2], lane);
}

static void test_own_boxes(const viscull_view *view, group *g, vc_tally *tally) {
    uint16_t places[GROUP_SIZE * VC_BLOCK_SIZE];
    uint32_t count = 0;
    for (uint32_t i = 0; i < g->count; i++) {
        uint32_t doubtful = g->sets[i] & ~g->plain[i];
        for (uint32_t set = doubtful & g->blocks[i]->loose; set;)
            vc_prefetch_object(
                vc_object_at(&view->scene->objects, g->blocks[i]->object[vc_take_bit(&set)]));
        while (doubtful)
            places[count++] = (uint16_t)(i * VC_BLOCK_SIZE + vc_take_bit(&doubtful));
    }
    vc_turned_boxes boxes = {0};
    for (uint32_t first = 0; first < count; first += 8) {
        uint32_t here = VC_MIN(count - first, 8), lanes = vc_low_bits(here);
        for (uint32_t lane = 0; lane < here; lane++) {
            uint32_t place = places[first + lane];
            turn_box(view, g->blocks[place / VC_BLOCK_SIZE], place % VC_BLOCK_SIZE, lane, &boxes);
        }
        for (lanes &= ~VC_SIMD(vc_turned_boxes_show)(&view->buffer, &boxes, lanes); lanes;) {
            uint32_t place = places[first + vc_take_bit(&lanes)];
            g->sets[place / VC_BLOCK_SIZE] ^= 1u << place % VC_BLOCK_SIZE;
            tally->occluded++;
        }
    }
}

static void write_details(const viscull_view *view, const vc_block *block, uint32_t set,
                          uint32_t at) {
    vc_vec from_eye = vc_sub(block->origin, view->camera.eye);
    for (; set; at++) {
        uint32_t lane = vc_take_bit(&set);
        uint32_t object = block->object[lane];
        if (block->with_lods >> lane & 1) {
            uint32_t lod = vc_choose_lod(view, vc_object_at(&view->scene->objects, object));
            view->lod.items[at] = (uint8_t)lod;
            vc_remember_lod(view, object, lod);
        }
        if (view->desc.clusters != VISCULL_CLUSTERS_OFF)
            view->objects.items[at] = object;
        if (view->desc.order != VISCULL_ORDER_ANY) {
            vc_vec center = vc_block_center(block, lane);
            view->order.items[at].key =
                vc_float_order((float)vc_dot(view->detail.forward, vc_add(from_eye, center)));
        }
    }
}

/* The objects of a block that pass the tests which need only the block. */
VC_INLINE uint32_t sift_block(const viscull_view *view, const vc_block *block, uint32_t tests,
                              uint32_t *plain, vc_tally *tally) {
    vc_sieve sieve = vc_view_sieve(view);
    uint32_t set = vc_sift_objects(&sieve, tests & ~VC_HIDDEN, block);
    if (tests & VC_HIDDEN) {
        tally->occluded += vc_count_bits(set);
        return 0;
    }
    if (vc_camera_limits_objects(&view->detail) || view->scene->meshes_with_distances) {
        uint32_t small = too_small_objects(view, block, set);
        tally->too_small += vc_count_bits(small);
        set ^= small;
    }
    if (set && view->buffer.state == VC_BUFFER_READY) {
        uint32_t unhidden = unhidden_objects(&view->buffer, block, set, plain);
        tally->occluded += vc_count_bits(set ^ unhidden);
        set = unhidden;
    }
    return set;
}

VC_INLINE void write_group(const viscull_view *view, const group *g, vc_worker *worker) {
    uint32_t lods = view->desc.lod == VISCULL_LOD_FINEST ? 0 : UINT32_MAX;
    bool all_have_details =
        view->desc.order != VISCULL_ORDER_ANY || view->desc.clusters != VISCULL_CLUSTERS_OFF;
    for (uint32_t i = 0; i < g->count; i++) {
        uint32_t at = worker->first_output + worker->tally.kept;
        worker->tally.kept += vc_copy_users(g->blocks[i], g->sets[i], view->user.items + at);
        memset(view->lod.items + at, 0, VC_BLOCK_SIZE);
        if (g->sets[i] & g->blocks[i]->with_lods & lods || all_have_details)
            write_details(view, g->blocks[i], g->sets[i], at);
    }
}

static void finish_group(const viscull_view *view, group *g, vc_worker *worker) {
    if (view->buffer.state == VC_BUFFER_READY)
        test_own_boxes(view, g, &worker->tally);
    write_group(view, g, worker);
    g->count = 0;
}

static void list_block(const viscull_view *view, vc_visit visit, group *g, vc_worker *worker) {
    const vc_block *block = vc_block_at(&view->scene->tree, visit.index);
    g->blocks[g->count] = block;
    g->sets[g->count] = sift_block(view, block, visit.tests, &g->plain[g->count], &worker->tally);
    g->count += g->sets[g->count] != 0;
    if (g->count == GROUP_SIZE)
        finish_group(view, g, worker);
}

void VC_SIMD(vc_list_twigs)(const viscull_view *view, const vc_visit *twigs, uint32_t count,
                            vc_worker *worker) {
    const vc_tree *tree = &view->scene->tree;
    vc_projector projector = node_projector(view);
    group g = {.count = 0};
    vc_visit stack[VC_WALK_STACK];
    for (uint32_t next = 0, depth = 0; depth || next < count;) {
        vc_visit visit = depth ? stack[--depth] : twigs[next++];
        if (next < count)
            vc_prefetch_all(vc_node_at(tree, twigs[next].index), sizeof(vc_node));
        const vc_node *node = vc_node_at(tree, visit.index);
        uint32_t tests[8];
        uint32_t lanes =
            open_node(view, &projector, node, visit.tests, tests, &worker->tally.occluded);
        while (lanes) {
            uint32_t lane = vc_take_bit(&lanes);
            vc_visit child = {node->child[lane], tests[lane]};
            if (node->height)
                stack[depth++] = child;
            else
                list_block(view, child, &g, worker);
        }
    }
    finish_group(view, &g, worker);
}
