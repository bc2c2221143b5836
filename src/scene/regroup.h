/* Dealing out afresh what a block or some nodes hold, to split a full one or repair worn ones. */
#ifndef VC_REGROUP_H
#define VC_REGROUP_H

#include "scene/branch.h"

/* Adds an object to a full block by splitting it, and its ancestors for as long as they are full.
 * Returns the node that the new block hangs in. */
uint32_t vc_split_block(vc_tree *tree, vc_objects *objects, uint32_t block, vc_member extra);

/* Notes a change under a node of height 0. Its district is renewed once it has as much wear as it
 * has objects, and the budget allows. That needs no memory, and may move any object's slot. */
void vc_wear(vc_tree *tree, vc_objects *objects, uint32_t node, uint32_t wear);

#endif
