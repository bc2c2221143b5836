#include "scene/district.h"

#include "scene/branch.h"
#include "scene/tree_build.h"

/* Another district is a rival if it covers this share of one's box. */
#define LEAST_OVERLAP 0.05f

/* Two rivals are parted if that saves this share of their area. */
#define LEAST_GAIN 0.01f

bool vc_reserve_renewals(const viscull_allocator *allocator, vc_tree *tree, size_t blocks) {
    return VC_RESERVE(allocator, tree->workspace, blocks > VC_NODE_SIZE ? 2 * VC_DISTRICT_SIZE : 0);
}

static viscull_box box_of(const vc_tree *tree, uint32_t node) {
    return vc_branch_at(tree, vc_node_at(tree, node)->link).box;
}

/* The share of a box that another covers. */
static float overlap(viscull_box box, viscull_box other) {
    float share = 1;
    for (int axis = 0; axis < 3; axis++) {
        float common =
            VC_MIN(box.max[axis], other.max[axis]) - VC_MAX(box.min[axis], other.min[axis]);
        float size = box.max[axis] - box.min[axis];
        share *= common < 0 ? 0 : common < size ? common / size : 1;
    }
    return share;
}

/* The district of the same tier that covers most of this one, or VC_NONE. */
static uint32_t find_rival(const vc_tree *tree, uint32_t district) {
    viscull_box box = box_of(tree, district);
    const vc_node *root = vc_node_at(tree, tree->root);
    uint32_t top = root->child[vc_lane_of_tier(tree, vc_node_at(tree, district)->tier)];
    uint32_t stack[VC_WALK_STACK] = {top}, rival = VC_NONE;
    float most = LEAST_OVERLAP;
    for (uint32_t depth = top != district; depth;) {
        const vc_node *node = vc_node_at(tree, stack[--depth]);
        for (uint32_t lane = 0; lane < node->count; lane++) {
            float share = overlap(box, vc_node_get(node, lane).box);
            if (share <= most || node->child[lane] == district)
                continue;
            if (node->height > VC_DISTRICT_HEIGHT + 1) {
                stack[depth++] = node->child[lane];
            } else {
                most = share;
                rival = node->child[lane];
            }
        }
    }
    return rival;
}

/* Lists a district's objects, with their centres relative to `origin`. */
static vc_build gather(const vc_tree *tree, uint32_t district, vc_vec origin, vc_item *items) {
    const vc_node *top = vc_node_at(tree, district);
    vc_build build = {items, 0};
    for (uint32_t i = 0; i < top->count; i++) {
        const vc_node *node = vc_node_at(tree, top->child[i]);
        for (uint32_t j = 0; j < node->count; j++)
            vc_prefetch_all_later(vc_block_at(tree, node->child[j]), sizeof(vc_block));
        for (uint32_t j = 0; j < node->count; j++) {
            const vc_block *block = vc_block_at(tree, node->child[j]);
            vc_vec shift = vc_sub(block->origin, origin);
            for (uint32_t lane = 0; lane < block->count; lane++) {
                vc_narrow(vc_add(shift, vc_block_center(block, lane)), items[build.count].center);
                vc_build_add(&build, vc_block_member(block, lane));
            }
        }
    }
    return build;
}

static viscull_box box_of_centers(vc_build build) {
    viscull_box box = viscull_box_empty();
    for (uint32_t i = 0; i < build.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = VC_MIN(box.min[axis], build.items[i].center[axis]);
            box.max[axis] = VC_MAX(box.max[axis], build.items[i].center[axis]);
        }
    }
    return box;
}

/* How far the second box lies beyond the first on an axis: 1 or -1 if they just touch. */
static float lead_of(viscull_box a, viscull_box b, int axis) {
    float sizes = a.max[axis] - a.min[axis] + b.max[axis] - b.min[axis];
    return (b.min[axis] + b.max[axis] - a.min[axis] - a.max[axis]) / (sizes + FLT_MIN);
}

/* Swaps objects between two lists, of which `b` follows `a` in memory, until a plane parts them.
 * False if that gains too little; the lists are then spoiled. */
static bool part(vc_build *a, vc_build *b) {
    viscull_box first = box_of_centers(*a), second = box_of_centers(*b);
    int axis = 0;
    for (int next = 1; next < 3; next++)
        if (fabsf(lead_of(first, second, next)) > fabsf(lead_of(first, second, axis)))
            axis = next;
    vc_build *low = lead_of(first, second, axis) < 0 ? b : a, *high = low == a ? b : a;
    low->items = a->items;
    high->items = low->items + low->count;
    vc_cut_across(low->items, a->count + b->count, low->count, axis);
    return vc_box_area(box_of_centers(*a)) + vc_box_area(box_of_centers(*b)) <
           (1 - LEAST_GAIN) * (vc_box_area(first) + vc_box_area(second));
}

/* Frees a district's blocks, and returns how many there were. They will be taken again from the
 * lowest up, so that a walk meets them in the order of memory. */
static uint32_t free_blocks(vc_tree *tree, const vc_node *top) {
    uint32_t blocks[VC_NODE_SIZE * VC_NODE_SIZE], count = 0;
    for (uint32_t i = 0; i < top->count; i++) {
        const vc_node *node = vc_node_at(tree, top->child[i]);
        for (uint32_t j = 0; j < node->count; j++) {
            uint32_t at = count++;
            for (; at && blocks[at - 1] > node->child[j]; at--)
                blocks[at] = blocks[at - 1];
            blocks[at] = node->child[j];
        }
    }
    for (uint32_t i = count; i; i--)
        vc_free_block(tree, blocks[i - 1]);
    return count;
}

static void refill(vc_tree *tree, vc_objects *objects, uint32_t district, vc_build build) {
    vc_node *top = vc_node_at(tree, district);
    uint32_t blocks = free_blocks(tree, top), nodes = top->count;
    while (top->count)
        vc_free_node(tree, top->child[--top->count]);
    top->wear = 0;
    vc_build_district(tree, objects, &build, district, blocks, nodes);
    vc_refit_above(tree, district);
}

uint32_t vc_renew_district(vc_tree *tree, vc_objects *objects, uint32_t node) {
    vc_item *items = tree->workspace.items;
    vc_vec origin = vc_add(tree->origin, vc_bounds_of_box(box_of(tree, node)).center);
    vc_build own = gather(tree, node, origin, items);
    uint32_t rival = find_rival(tree, node);
    if (rival == VC_NONE) {
        refill(tree, objects, node, own);
        return own.count;
    }
    vc_build other = gather(tree, rival, origin, items + own.count);
    if (part(&own, &other))
        refill(tree, objects, rival, other);
    else
        own = gather(tree, node, origin, items);
    refill(tree, objects, node, own);
    return own.count + other.count;
}
