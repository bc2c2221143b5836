/* All that is known of an object, in one place, on its way into a scene or while it is edited. */
#ifndef VC_SPEC_H
#define VC_SPEC_H

#include "scene/scene.h"

typedef struct vc_spec {
    vc_object object;
    vc_traits traits;
    float extent[3]; /* before padding */
    uint32_t user, layers;
} vc_spec;

static inline bool vc_bounds_are_given(bool has_mesh, const viscull_box *box,
                                       const viscull_sphere *sphere) {
    return !(box && sphere) && (has_mesh || box || sphere);
}

viscull_status vc_check_traits(vc_traits traits);
viscull_status vc_check_desc(const viscull_scene *scene, const viscull_object_desc *desc);

/* The finished spec of a descriptor that was checked. */
vc_spec vc_read_spec(const viscull_scene *scene, const viscull_object_desc *desc);

vc_spec vc_spec_of(const viscull_scene *scene, uint32_t index);

/* Takes at most one of the two. With neither, the bounds will be the mesh's. */
void vc_spec_bounds(vc_spec *spec, const viscull_box *box, const viscull_sphere *sphere);

/* Works out what follows from the rest: its private flags, and its bounds as padded. */
void vc_finish_spec(const viscull_scene *scene, vc_spec *spec);

/* Puts a finished spec in an object's place. */
viscull_status vc_object_replace(viscull_scene *scene, uint32_t index, const vc_spec *spec);

#endif
