/* Building the whole tree at once, or one district of it, in the pages that it already has. */
#ifndef VC_TREE_BUILD_H
#define VC_TREE_BUILD_H

#include "scene/cut.h"

typedef struct vc_build {
    vc_item *items;
    uint32_t count;
} vc_build;

/* Takes all the memory for a tree with so many more objects. False if there is none. */
bool vc_build_begin(const viscull_allocator *allocator, vc_tree *tree, uint32_t extra,
                    vc_build *build);

static inline void vc_build_add(vc_build *build, vc_member member) {
    build->items[build->count++].member = member;
}

void vc_build_end(const viscull_allocator *allocator, vc_tree *tree, vc_objects *objects,
                  vc_build *build);

/* Fills an empty node of height 1, in at most so many blocks and nodes. They must be free, and
 * enough. The items come with their centres. */
void vc_build_district(vc_tree *tree, vc_objects *objects, const vc_build *build, uint32_t district,
                       uint32_t most_blocks, uint32_t most_nodes);

#endif
