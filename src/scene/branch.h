/* The steps that changing the tree, repairing it and building it have in common. */
#ifndef VC_BRANCH_H
#define VC_BRANCH_H

#include "scene/tree.h"

/* One lane of a node. */
typedef struct vc_branch {
    viscull_box box;
    uint32_t child, layers, population;
} vc_branch;

/* Objects in a block that is made afresh. The rest is room for those that move in. */
#define VC_BLOCK_FILL 28

/* A block may grow to this many times its area before an object has to leave it. */
#define VC_STRETCH_LIMIT 1.05f

/* Half the surface: what a box costs, since that is how likely a query is to meet it. */
VC_INLINE float vc_box_area(viscull_box box) {
    float x = box.max[0] - box.min[0], y = box.max[1] - box.min[1], z = box.max[2] - box.min[2];
    return x * y + y * z + z * x;
}

VC_INLINE vc_node *vc_parent(const vc_tree *tree, vc_link link) {
    return vc_node_at(tree, link / VC_NODE_SIZE);
}

VC_INLINE vc_branch vc_node_get(const vc_node *node, uint32_t lane) {
    return (vc_branch){{{node->min[0][lane], node->min[1][lane], node->min[2][lane]},
                        {node->max[0][lane], node->max[1][lane], node->max[2][lane]}},
                       node->child[lane],
                       node->layers[lane],
                       node->population[lane]};
}

VC_INLINE vc_branch vc_branch_at(const vc_tree *tree, vc_link link) {
    return vc_node_get(vc_parent(tree, link), link % VC_NODE_SIZE);
}

VC_INLINE void vc_node_put(vc_node *node, uint32_t lane, vc_branch branch) {
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][lane] = branch.box.min[axis];
        node->max[axis][lane] = branch.box.max[axis];
    }
    node->child[lane] = branch.child;
    node->layers[lane] = branch.layers;
    node->population[lane] = branch.population;
}

VC_INLINE vc_branch vc_branch_union(vc_branch a, vc_branch b) {
    return (vc_branch){vc_box_union(a.box, b.box), a.child, a.layers | b.layers,
                       a.population + b.population};
}

/* An object as a branch, given its bounds in the world. */
VC_INLINE vc_branch vc_branch_of(const vc_tree *tree, vc_member member, vc_bounds bounds) {
    bounds.center = vc_sub(bounds.center, tree->origin);
    return (vc_branch){vc_box_of_bounds(bounds), member.object, member.layers, 1};
}

VC_INLINE uint32_t vc_with_bit(uint32_t set, uint32_t bit, bool value) {
    return (set & ~(1u << bit)) | (uint32_t)value << bit;
}

/* Whether each axis of a transform lies along an axis of the world. */
VC_INLINE bool vc_is_upright(const vc_affine *m) {
    double mixing = 0;
    for (int i = 0; i < 3; i++) {
        vc_vec axis = vc_abs(m->axis[i]);
        mixing += axis.x * (axis.y + axis.z) + axis.y * axis.z;
    }
    return !(mixing > 0);
}

/* Writes the part of a lane that follows from the object, given its bounds in the world. */
VC_INLINE void vc_block_write(vc_block *block, uint32_t lane, const vc_object *object,
                              vc_bounds bounds) {
    bounds.center = vc_sub(bounds.center, block->origin);
    float center[3], extent[3];
    vc_narrow_bounds(bounds, center, extent);
    bool upright = vc_is_upright(&object->transform);
    uint32_t flags = object->flags;

    vc_pack *pack = &block->packs[lane / 8];
    for (int axis = 0; axis < 3; axis++) {
        pack->center[axis][lane % 8] = center[axis];
        pack->extent[axis][lane % 8] = extent[axis];
    }
    block->loose = vc_with_bit(block->loose, lane, !upright || flags & VC_ROUND);
    block->occluders = vc_with_bit(block->occluders, lane, flags & VC_OCCLUDES);
    block->with_lods = vc_with_bit(block->with_lods, lane, flags & VC_DETAILED);
}

/* A block's room is kept as the upper halves of floats, to fit in its first cache line. */
VC_INLINE float vc_room(const vc_block *block, int axis, int side) {
    return vc_float_from_bits((uint32_t)block->room[axis][side] << 16);
}

/* True if a lane's box is well within the block's, which spares most moves a look at the parent. */
VC_INLINE bool vc_block_has_room(const vc_block *block, uint32_t lane) {
    const vc_pack *pack = &block->packs[lane / 8];
    for (int axis = 0; axis < 3; axis++) {
        float center = pack->center[axis][lane % 8], extent = pack->extent[axis][lane % 8];
        if (!(extent - center < vc_room(block, axis, 0) &&
              extent + center < vc_room(block, axis, 1)))
            return false;
    }
    return true;
}

/* Call it when a block's origin, or its box in its parent, has changed. */
void vc_block_measure_room(const vc_tree *tree, vc_block *block);

/* Whether the box that holds a block holds these bounds too. */
VC_INLINE bool vc_block_holds(const vc_tree *tree, const vc_block *block, vc_bounds bounds) {
    viscull_box box = vc_branch_at(tree, block->link).box;
    vc_vec center = vc_sub(bounds.center, tree->origin);
    vc_vec min = vc_sub(center, bounds.extent), max = vc_add(center, bounds.extent);
    return min.x >= box.min[0] && min.y >= box.min[1] && min.z >= box.min[2] &&
           max.x <= box.max[0] && max.y <= box.max[1] && max.z <= box.max[2];
}

/* It takes memory that was reserved, or freed. */
uint32_t vc_new_node(vc_tree *tree, uint32_t height, vc_tier tier);

void vc_free_node(vc_tree *tree, uint32_t node);
void vc_free_block(vc_tree *tree, uint32_t block);

/* Puts a branch in a lane, and tells its child where it hangs. */
void vc_node_adopt(vc_tree *tree, vc_link link, vc_branch branch);

/* The same, in the node's next lane. */
void vc_node_append(vc_tree *tree, uint32_t node, vc_branch branch);

/* Writes an object into a lane of a block. */
void vc_block_put(vc_tree *tree, uint32_t block, uint32_t lane, vc_objects *objects,
                  vc_member member);

/* The tight branch that would hold a node, or a block. */
vc_branch vc_sum_node(const vc_tree *tree, uint32_t node);
vc_branch vc_sum_block(const vc_tree *tree, uint32_t block);

/* Brings the branches above a node up to date with what it holds. */
void vc_refit_above(vc_tree *tree, uint32_t node);

/* Fills a new block with objects, and returns the branch that would hold it. */
vc_branch vc_make_block(vc_tree *tree, vc_objects *objects, const vc_member *members,
                        uint32_t count, vc_tier tier);

#endif
