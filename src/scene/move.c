#include "scene/move.h"

#include "scene/place.h"

static uint32_t skip_plain(const viscull_scene *scene, const vc_moves *moves, uint32_t first) {
    return VC_KERNEL(scene->best_simd, vc_skip_plain_moves)(scene, moves, first);
}

static void set_transform(vc_objects *objects, vc_object *object, const vc_moves *moves, size_t i) {
    object->transform = moves->doubles ? vc_read_affine(NULL, moves->doubles + 16 * i)
                                       : vc_read_affine(moves->floats + 16 * i, NULL);
    vc_object_moved(objects, moves->objects[i].index, object);
}

/* Whether a move would take an object into the tree or out of it. If an object is moved twice, a
 * way back that this misses has a way out that it counts. */
static bool would_switch(vc_objects *objects, const vc_moves *moves, uint32_t i) {
    vc_object object = *vc_object_at(objects, moves->objects[i].index);
    bool was_stray = vc_object_is_stray(&object);
    set_transform(objects, &object, moves, i);
    return was_stray != vc_object_is_stray(&object);
}

/* `odd` is the first move that is not plain. Each such move may change which later ones are. */
static void make_moves(viscull_scene *scene, const vc_moves *moves, uint32_t odd,
                       uint32_t switches) {
    for (uint32_t first = 0;; odd = skip_plain(scene, moves, first)) {
        if (first < odd) {
            vc_moves plain = vc_moves_between(moves, first, odd);
            VC_KERNEL(scene->best_simd, vc_make_plain_moves)(scene, plain, switches);
        }
        if (odd == moves->count)
            return;
        uint32_t index = moves->objects[odd].index;
        vc_object *object = vc_object_at(&scene->objects, index);
        set_transform(&scene->objects, object, moves, odd);
        vc_settle(scene, index, object, vc_object_world_bounds(object), switches);
        first = odd + 1;
    }
}

static viscull_status move(viscull_scene *scene, vc_moves moves) {
    if (!scene || (moves.count && (!moves.objects || (!moves.floats && !moves.doubles))))
        return VISCULL_ERROR_NULL;
    uint32_t first_odd = skip_plain(scene, &moves, 0), switches = 0;
    for (uint32_t i = first_odd; i < moves.count; i = skip_plain(scene, &moves, i + 1)) {
        if (!vc_handle_is_good(scene, moves.objects[i]))
            return VISCULL_ERROR_OBJECT_HANDLE;
        switches += would_switch(&scene->objects, &moves, i);
    }
    bool has_room = !switches || vc_reserve_switches(scene, switches);
    if (has_room)
        make_moves(scene, &moves, first_odd, switches);
    scene->changes++;
    if (switches)
        vc_tree_trim(&scene->allocator, &scene->tree);
    return has_room ? VISCULL_OK : VISCULL_ERROR_MEMORY;
}

viscull_status viscull_objects_move(viscull_scene *scene, const viscull_object *objects,
                                    uint32_t count, const float *transforms) {
    return move(scene, (vc_moves){objects, count, transforms, NULL});
}

viscull_status viscull_objects_move64(viscull_scene *scene, const viscull_object *objects,
                                      uint32_t count, const double *transforms) {
    return move(scene, (vc_moves){objects, count, NULL, transforms});
}

viscull_status viscull_object_move(viscull_scene *scene, viscull_object object,
                                   const float transform[16]) {
    return viscull_objects_move(scene, &object, 1, transform);
}

viscull_status viscull_object_move64(viscull_scene *scene, viscull_object object,
                                     const double transform[16]) {
    return viscull_objects_move64(scene, &object, 1, transform);
}
