/* All that is known of an object, in one place, on its way into a scene or while it is edited. */
#ifndef VC_DRAFT_H
#define VC_DRAFT_H

#include "scene/scene.h"

typedef struct vc_draft {
    vc_object object;
    vc_traits traits;
    float extent[3]; /* before padding */
    uint32_t user, layers;
} vc_draft;

static inline bool vc_bounds_are_given(bool has_mesh, const viscull_box *box,
                                       const viscull_sphere *sphere) {
    return !(box && sphere) && (has_mesh || box || sphere);
}

viscull_status vc_check_traits(vc_traits traits);
viscull_status vc_check_desc(const viscull_scene *scene, const viscull_object_desc *desc);

/* The finished draft of a descriptor that was checked. */
vc_draft vc_read_draft(const viscull_scene *scene, const viscull_object_desc *desc);

vc_draft vc_draft_of(const viscull_scene *scene, uint32_t index);

/* Takes at most one of the two. With neither, the bounds will be the mesh's. */
void vc_draft_bounds(vc_draft *draft, const viscull_box *box, const viscull_sphere *sphere);

/* Works out what follows from the rest: its private flags, and its bounds as padded. */
void vc_finish_draft(const viscull_scene *scene, vc_draft *draft);

/* Puts a finished draft in an object's place. */
viscull_status vc_object_replace(viscull_scene *scene, uint32_t index, const vc_draft *draft);

#endif
