#include "scene/query.h"

static bool stray_is_within(const vc_region *region, const vc_object *object) {
    if (!vc_object_has_bounds(object))
        return !(object->flags & VC_EMPTY);
    return !vc_planes_miss(region->frustum.planes, region->frustum.plane_count, object) &&
           !vc_region_misses(region, object);
}

static void list_strays(const vc_objects *objects, const viscull_query *query,
                        const vc_region *region, vc_list *list) {
    for (uint32_t i = 0; i < objects->strays.count; i++) {
        const vc_member *stray = vc_stray_at(objects, i);
        const vc_object *object = vc_object_at(objects, stray->object);
        if (stray->layers & ~query->hidden_layers && !(object->flags & VISCULL_STAND_IN) &&
            stray_is_within(region, object) != query->inverse)
            vc_list_append(list, &stray->user, 1);
    }
}

viscull_status viscull_scene_query(const viscull_scene *scene, const viscull_query *query,
                                   uint32_t *user, uint32_t capacity, uint32_t *count) {
    if (!scene || !query || (capacity && !user) || !count)
        return VISCULL_ERROR_NULL;
    vc_region region;
    viscull_status status = vc_region_init(&region, query);
    if (status != VISCULL_OK)
        return status;
    viscull_simd simd;
    status = vc_choose_simd(query->simd, scene->best_simd, &simd);
    if (status != VISCULL_OK)
        return status;

    vc_list list = {.capacity = capacity};
    list.user = user;
    if (scene->tree.root != VC_NONE)
        VC_KERNEL(simd, vc_query_tree)(scene, query, &region, &list);
    list_strays(&scene->objects, query, &region, &list);
    *count = list.count;
    return list.count > capacity ? VISCULL_ERROR_OVERFLOW : VISCULL_OK;
}
