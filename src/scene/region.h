/* What a query looks for, in the world: the part of space that some shapes have in common. */
#ifndef VC_REGION_H
#define VC_REGION_H

#include "scene/object.h"

typedef struct vc_region {
    viscull_frustum frustum; /* as many of the planes as fit; a walk tracks these one by one */

    const viscull_plane *more_planes; /* the others, as they were given */
    uint32_t more_plane_count;
    bool has_box, has_sphere;
    vc_vec min, max; /* an empty box runs from infinity to minus infinity */
    vc_vec center;
    double radius;
} vc_region;

viscull_status vc_region_init(vc_region *region, const viscull_query *query);

static inline bool vc_region_is_frustum(const vc_region *region) {
    return !region->more_plane_count && !region->has_box && !region->has_sphere;
}

static inline viscull_plane vc_unit_plane(const viscull_plane *plane) {
    double scale = 1 / vc_length(vc_plane_normal(plane));
    vc_vec normal = vc_scale(vc_plane_normal(plane), scale);
    return (viscull_plane){{normal.x, normal.y, normal.z}, plane->offset * scale};
}

/* Whether an object's own bounds are surely behind one of some planes. */
bool vc_planes_miss(const viscull_plane *planes, uint32_t count, const vc_object *object);

/* Whether they are surely clear of one of the shapes, the frustum aside. */
bool vc_region_misses(const vc_region *region, const vc_object *object);

#endif
