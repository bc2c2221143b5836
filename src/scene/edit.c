/* Changing an object: open a spec of it, alter that, and put it back. */
#include "scene/place.h"
#include "scene/spec.h"

static viscull_status open_spec(const viscull_scene *scene, viscull_object object, vc_spec *spec) {
    if (!scene)
        return VISCULL_ERROR_NULL;
    if (!vc_handle_is_good(scene, object))
        return VISCULL_ERROR_OBJECT_HANDLE;
    *spec = vc_spec_of(scene, object.index);
    return VISCULL_OK;
}

static viscull_status put_back(viscull_scene *scene, viscull_object object, vc_spec *spec) {
    viscull_status status = vc_check_traits(spec->traits);
    if (status != VISCULL_OK)
        return status;
    vc_finish_spec(scene, spec);
    return vc_object_replace(scene, object.index, spec);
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
    vc_spec spec = vc_read_spec(scene, desc);
    return vc_object_replace(scene, object.index, &spec);
}

viscull_status viscull_object_set_flags(viscull_scene *scene, viscull_object object, uint32_t flags,
                                        bool on) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    if (status != VISCULL_OK)
        return status;
    if (flags & ~(uint32_t)VC_PUBLIC_FLAGS)
        return VISCULL_ERROR_FLAGS;
    spec.object.flags = on ? spec.object.flags | flags : spec.object.flags & ~flags;
    return put_back(scene, object, &spec);
}

viscull_status viscull_object_set_layers(viscull_scene *scene, viscull_object object,
                                         uint32_t layers) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    spec.layers = layers;
    return status == VISCULL_OK ? put_back(scene, object, &spec) : status;
}

viscull_status viscull_object_set_padding(viscull_scene *scene, viscull_object object,
                                          viscull_padding padding) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    spec.traits.padding = padding;
    return status == VISCULL_OK ? put_back(scene, object, &spec) : status;
}

viscull_status viscull_object_set_group(viscull_scene *scene, viscull_object object,
                                        uint32_t group) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    spec.traits.group = group;
    return status == VISCULL_OK ? put_back(scene, object, &spec) : status;
}

viscull_status viscull_object_set_section_set(viscull_scene *scene, viscull_object object,
                                              uint32_t section_set) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    spec.traits.section_set = section_set;
    return status == VISCULL_OK ? put_back(scene, object, &spec) : status;
}

viscull_status viscull_object_set_bounds(viscull_scene *scene, viscull_object object,
                                         const viscull_box *box, const viscull_sphere *sphere) {
    vc_spec spec;
    viscull_status status = open_spec(scene, object, &spec);
    if (status != VISCULL_OK)
        return status;
    if (!vc_bounds_are_given(spec.object.mesh != VC_NONE, box, sphere))
        return VISCULL_ERROR_BOUNDS;
    vc_spec_bounds(&spec, box, sphere);
    return put_back(scene, object, &spec);
}
