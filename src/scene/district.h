/* A district is a node of height 1: up to 2,048 objects. Worn ones are built afresh. */
#ifndef VC_DISTRICT_H
#define VC_DISTRICT_H

#include "scene/tree.h"

#define VC_DISTRICT_HEIGHT 1
#define VC_DISTRICT_SIZE (VC_NODE_SIZE * VC_NODE_SIZE * VC_BLOCK_SIZE)

/* Makes sure that a tree of so many blocks has the working memory for vc_renew_district. */
bool vc_reserve_renewals(const viscull_allocator *allocator, vc_tree *tree, size_t blocks);

/* Builds a district afresh, in no more blocks and nodes than it has. If it mingles with another,
 * the two are parted and both are built. Returns how many objects it looked at. */
uint32_t vc_renew_district(vc_tree *tree, vc_objects *objects, uint32_t node);

#endif
