/* Moving objects. In a large scene that is mostly waiting for memory, so a batch fetches ahead. */
#include "scene/place.h"

/* How many moves ahead an object and its block are fetched. */
#define LEAD 12

/* How many moves' first cache lines are asked for at once, still earlier. */
#define BURST 16

/* How many moves ahead the pass that checks a batch fetches. */
#define CHECK_LEAD 32

typedef struct batch {
    const viscull_object *objects;
    uint32_t count;
    const float *floats;
    const double *doubles;
} batch;

VC_INLINE double element(const batch *b, size_t i, size_t index) {
    return b->doubles ? b->doubles[16 * i + index] : b->floats[16 * i + index];
}

VC_INLINE vc_vec column(const batch *b, size_t i, size_t c) {
    return (vc_vec){element(b, i, 4 * c), element(b, i, 4 * c + 1), element(b, i, 4 * c + 2)};
}

VC_INLINE void fetch_transform(const batch *b, size_t i) {
    vc_prefetch(b->doubles ? (const void *)(b->doubles + 16 * i) : b->floats + 16 * i);
}

/* A move is plain if its object is in the tree and, whatever its bounds, is sure to stay there. */
VC_INLINE bool is_plain(const vc_objects *objects, const batch *b, uint32_t i) {
    double sums[4];
    for (size_t row = 0; row < 4; row++)
        sums[row] =
            fabs(element(b, i, row)) + fabs(element(b, i, 4 + row)) + fabs(element(b, i, 8 + row));
    double stretch = sums[0] + sums[1] + sums[2];
    uint32_t index = b->objects[i].index;
    if (objects->extras.count && vc_object_at(objects, index)->flags & VC_HAS_EXTRAS)
        return false;
    return !(vc_entry_at(objects, index)->slot & VC_STRAY) && sums[3] == 0 &&
           element(b, i, 15) == 1 &&
           stretch * (objects->reach + 1) + vc_taxicab(column(b, i, 3)) < VC_HUGE / 2;
}

/* These return the object's new bounds in the world. */

VC_INLINE vc_bounds set_plain_transform(vc_object *object, const batch *b, size_t i) {
    object->transform =
        (vc_affine){{column(b, i, 0), column(b, i, 1), column(b, i, 2)}, column(b, i, 3)};
    return vc_object_world_bounds(object);
}

static vc_bounds set_any_transform(vc_objects *objects, vc_object *object, batch b, size_t i) {
    object->transform = b.doubles ? vc_read_affine(NULL, b.doubles + 16 * i)
                                  : vc_read_affine(b.floats + 16 * i, NULL);
    vc_object_moved(objects, b.objects[i].index, object);
    return vc_object_world_bounds(object);
}

/* Whether a move would take an object into the tree or out of it. If an object is moved twice, a
 * way back that this misses has a way out that it counts. */
static bool would_switch(vc_objects *objects, batch b, uint32_t i) {
    vc_object object = *vc_object_at(objects, b.objects[i].index);
    bool was_stray = vc_object_is_stray(&object);
    set_any_transform(objects, &object, b, i);
    return was_stray != vc_object_is_stray(&object);
}

/* Fetches the object's first cache line and its block's, or all that a move will touch. */
VC_INLINE void fetch_object(const viscull_scene *scene, viscull_object handle, bool all) {
    vc_prefetch_all(vc_object_at(&scene->objects, handle.index), all ? sizeof(vc_object) : 1);
    uint32_t slot = vc_entry_at(&scene->objects, handle.index)->slot;
    if (slot & VC_STRAY)
        return;
    const vc_block *block = vc_block_at(&scene->tree, slot / VC_BLOCK_SIZE);
    vc_prefetch(block);
    if (all)
        vc_prefetch_all(&block->packs[slot % VC_BLOCK_SIZE / 8], sizeof(vc_pack));
}

/* A prefetch stalls while its address is translated, and a move is too long for the next one's to
 * overlap with that. Within a burst they do overlap. Long bursts lose some of their prefetches. */
VC_INLINE void fetch_ahead(const viscull_scene *scene, const batch *b, uint32_t i) {
    if (b->count - i < 3 * BURST)
        return;
    if (i % BURST == 0) {
        for (uint32_t next = i + BURST; next < i + 2 * BURST; next++) {
            vc_prefetch(vc_entry_at(&scene->objects, b->objects[next + BURST].index));
            fetch_object(scene, b->objects[next], false);
        }
    }
    fetch_transform(b, i + LEAD);
    fetch_object(scene, b->objects[i + LEAD], true);
}

/* For the first pass, in which handles are not yet known to be good. */
VC_INLINE void fetch_for_check(const vc_objects *objects, const batch *b, size_t i) {
    if (i >= b->count || b->objects[i].index >= objects->entries.count)
        return;
    vc_prefetch(vc_entry_at(objects, b->objects[i].index));
    fetch_transform(b, i);
}

VC_INLINE viscull_status move(viscull_scene *scene, batch b) {
    if (!scene || (b.count && (!b.objects || (!b.floats && !b.doubles))))
        return VISCULL_ERROR_NULL;
    bool all_plain = true;
    uint32_t switches = 0;
    for (uint32_t i = 0; i < b.count; i++) {
        fetch_for_check(&scene->objects, &b, (size_t)i + CHECK_LEAD);
        if (!vc_handle_is_good(scene, b.objects[i]))
            return VISCULL_ERROR_OBJECT_HANDLE;
        if (!is_plain(&scene->objects, &b, i)) {
            all_plain = false;
            switches += would_switch(&scene->objects, b, i);
        }
    }
    bool has_room = !switches || vc_reserve_switches(scene, switches);
    for (uint32_t i = 0; i < b.count && has_room; i++) {
        fetch_ahead(scene, &b, i);
        vc_object *object = vc_object_at(&scene->objects, b.objects[i].index);
        vc_bounds bounds = all_plain ? set_plain_transform(object, &b, i)
                                     : set_any_transform(&scene->objects, object, b, i);
        vc_settle(scene, b.objects[i].index, object, bounds, switches);
    }
    scene->changes++;
    if (switches)
        vc_tree_trim(&scene->allocator, &scene->tree);
    return has_room ? VISCULL_OK : VISCULL_ERROR_MEMORY;
}

viscull_status viscull_objects_move(viscull_scene *scene, const viscull_object *objects,
                                    uint32_t count, const float *transforms) {
    return move(scene, (batch){objects, count, transforms, NULL});
}

viscull_status viscull_objects_move64(viscull_scene *scene, const viscull_object *objects,
                                      uint32_t count, const double *transforms) {
    return move(scene, (batch){objects, count, NULL, transforms});
}

viscull_status viscull_object_move(viscull_scene *scene, viscull_object object,
                                   const float transform[16]) {
    return viscull_objects_move(scene, &object, 1, transform);
}

viscull_status viscull_object_move64(viscull_scene *scene, viscull_object object,
                                     const double transform[16]) {
    return viscull_objects_move64(scene, &object, 1, transform);
}
