/* The opaque facets of one view, in a tree that finds those at a spot, the larger ones first. */
#ifndef TOOL_SIGHT_BLINDS_H
#define TOOL_SIGHT_BLINDS_H

#include "facets.h"

/* Zero it, add the facets, then build it. */
typedef struct blinds {
    facet *facets;
    size_t count;
    struct blind_key *order;
    struct blind_node *nodes; /* as in a heap: those under node n are 2n and 2n + 1 */
    size_t first_leaf;
} blinds;

void blinds_add(blinds *all, const facet *shape);
void blinds_build(blinds *all);
void blinds_free(blinds *all);

/* Whether the facet's bounds reach into the rectangle, and nearer than the depth. */
bool blinds_may_hide(const facet *shape, rectangle around, double depth);

/* Offers each facet that may hide, until the visitor stops it. Returns that facet, or null. */
const facet *blinds_find(const blinds *all, rectangle around, double depth, facet_visitor *visit,
                         void *context);

#endif
