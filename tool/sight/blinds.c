#include "blinds.h"

#include <stdlib.h>

#define LEAF_FACETS 4
#define STEPS_PER_PIXEL 256 /* of the curve that orders facets */
#define CURVE_BITS 23       /* on each axis: enough for the largest viewport */

typedef struct blind_key {
    uint64_t key;
    size_t facet;
} blind_key;

typedef struct blind_node {
    rectangle bounds;
    double nearest;
} blind_node;

static const blind_node no_facets = {{{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, INFINITY};

void blinds_add(blinds *all, const facet *shape) {
    all->facets = grow_by_one(all->facets, all->count, sizeof *all->facets);
    all->facets[all->count++] = *shape;
}

/* By size, in steps of four times, and then along a Morton curve. Facets of one size make tight
 * nodes, and a large one hides much in one cut. */
static uint64_t key_of(const facet *shape) {
    rectangle box = facet_bounds(shape);
    double size = greater(1, greater(box.high.x - box.low.x, box.high.y - box.low.y));
    uint64_t x = (uint64_t)greater(0, box.low.x * STEPS_PER_PIXEL);
    uint64_t y = (uint64_t)greater(0, box.low.y * STEPS_PER_PIXEL);
    uint64_t key = (uint64_t)(CURVE_BITS - ilogb(size) / 2);
    for (int bit = CURVE_BITS; bit-- > 0;)
        key = key << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
    return key;
}

static int by_key(const void *first, const void *second) {
    const blind_key *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->facet > b->facet) - (a->facet < b->facet);
}

static blind_node node_of(const facet *shape) {
    return (blind_node){facet_bounds(shape), shape->nearest};
}

static blind_node join(blind_node a, blind_node b) {
    spot low = {lesser(a.bounds.low.x, b.bounds.low.x), lesser(a.bounds.low.y, b.bounds.low.y)};
    spot high = {greater(a.bounds.high.x, b.bounds.high.x),
                 greater(a.bounds.high.y, b.bounds.high.y)};
    return (blind_node){{low, high}, lesser(a.nearest, b.nearest)};
}

void blinds_build(blinds *all) {
    all->order = allocate(all->count, sizeof *all->order);
    for (size_t i = 0; i < all->count; i++)
        all->order[i] = (blind_key){key_of(&all->facets[i]), i};
    qsort(all->order, all->count, sizeof *all->order, by_key);

    all->first_leaf = 1;
    while (all->first_leaf * LEAF_FACETS < all->count)
        all->first_leaf *= 2;
    blind_node *nodes = all->nodes = allocate(2 * all->first_leaf, sizeof *nodes);
    blind_node *leaves = nodes + all->first_leaf;
    for (size_t leaf = 0; leaf < all->first_leaf; leaf++)
        leaves[leaf] = no_facets;
    for (size_t i = 0; i < all->count; i++)
        leaves[i / LEAF_FACETS] =
            join(leaves[i / LEAF_FACETS], node_of(&all->facets[all->order[i].facet]));
    for (size_t node = all->first_leaf - 1; node > 0; node--)
        nodes[node] = join(nodes[2 * node], nodes[2 * node + 1]);
}

void blinds_free(blinds *all) {
    free(all->facets);
    free(all->order);
    free(all->nodes);
}

static bool reaches(blind_node node, rectangle around, double depth) {
    return node.bounds.low.x <= around.high.x && node.bounds.high.x >= around.low.x &&
           node.bounds.low.y <= around.high.y && node.bounds.high.y >= around.low.y &&
           node.nearest < depth;
}

bool blinds_may_hide(const facet *shape, rectangle around, double depth) {
    return reaches(node_of(shape), around, depth);
}

/* The next node to try when all under this one is done, or 0. */
static size_t after(size_t node) {
    while (node & 1)
        node /= 2;
    return node ? node + 1 : 0;
}

const facet *blinds_find(const blinds *all, rectangle around, double depth, facet_visitor *visit,
                         void *context) {
    for (size_t node = 1; node > 0;) {
        bool is_reached = reaches(all->nodes[node], around, depth);
        if (is_reached && node < all->first_leaf) {
            node *= 2;
            continue;
        }
        size_t first = (node - all->first_leaf) * LEAF_FACETS;
        for (size_t i = first; is_reached && i < first + LEAF_FACETS && i < all->count; i++) {
            const facet *shape = &all->facets[all->order[i].facet];
            if (blinds_may_hide(shape, around, depth) && visit(context, shape))
                return shape;
        }
        node = after(node);
    }
    return NULL;
}
