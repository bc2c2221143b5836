/* Changing an object: open a draft of it, alter that, and put it back. */
#include "scene/draft.h"
#include "scene/place.h"

static viscull_status open_draft(const viscull_scene *scene, viscull_object object,
                                 vc_draft *draft) {
    if (!scene)
        return VISCULL_ERROR_NULL;
    if (!vc_handle_is_good(scene, object))
        return VISCULL_ERROR_OBJECT_HANDLE;
    *draft = vc_draft_of(scene, object.index);
    return VISCULL_OK;
}

static viscull_status put_back(viscull_scene *scene, viscull_object object, vc_draft *draft) {
    viscull_status status = vc_check_traits(draft->traits);
    if (status != VISCULL_OK)
        return status;
    vc_finish_draft(scene, draft);
    return vc_object_replace(scene, object.index, draft);
}

viscull_status viscull_object_change(viscull_scene *scene, viscull_object object,
                                     const viscull_object_desc *desc) {
    if (!scene || !desc)
        return VISCULL_ERROR_NULL;
    if (!vc_handle_is_good(scene, object))
        return VISCULL_ERROR_OBJECT_HANDLE;
    viscull_status status = vc_check_desc(scene, desc);
    if (status != VISCULL_OK)
        return status;
    vc_draft draft = vc_read_draft(scene, desc);
    return vc_object_replace(scene, object.index, &draft);
}

viscull_status viscull_object_set_flags(viscull_scene *scene, viscull_object object, uint32_t flags,
                                        bool on) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    if (status != VISCULL_OK)
        return status;
    if (flags & ~(uint32_t)VC_PUBLIC_FLAGS)
        return VISCULL_ERROR_FLAGS;
    draft.object.flags = on ? draft.object.flags | flags : draft.object.flags & ~flags;
    return put_back(scene, object, &draft);
}

viscull_status viscull_object_set_layers(viscull_scene *scene, viscull_object object,
                                         uint32_t layers) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    draft.layers = layers;
    return status == VISCULL_OK ? put_back(scene, object, &draft) : status;
}

viscull_status viscull_object_set_padding(viscull_scene *scene, viscull_object object,
                                          viscull_padding padding) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    draft.traits.padding = padding;
    return status == VISCULL_OK ? put_back(scene, object, &draft) : status;
}

viscull_status viscull_object_set_group(viscull_scene *scene, viscull_object object,
                                        uint32_t group) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    draft.traits.group = group;
    return status == VISCULL_OK ? put_back(scene, object, &draft) : status;
}

viscull_status viscull_object_set_section_set(viscull_scene *scene, viscull_object object,
                                              uint32_t section_set) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    draft.traits.section_set = section_set;
    return status == VISCULL_OK ? put_back(scene, object, &draft) : status;
}

viscull_status viscull_object_set_bounds(viscull_scene *scene, viscull_object object,
                                         const viscull_box *box, const viscull_sphere *sphere) {
    vc_draft draft;
    viscull_status status = open_draft(scene, object, &draft);
    if (status != VISCULL_OK)
        return status;
    if (!vc_bounds_are_given(draft.object.mesh != VC_NONE, box, sphere))
        return VISCULL_ERROR_BOUNDS;
    vc_draft_bounds(&draft, box, sphere);
    return put_back(scene, object, &draft);
}
