#include "meshes.h"

#include "gltf/primitives.h"
#include "materials.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VARIANTS "KHR_materials_variants"

typedef struct open_primitive {
    primitive shape;
    uint32_t *indices; /* null if it has none */
    selection used;

    /* Primitives with the same key have the same indices, or use the same vertices. */
    char indices_key[32], vertices_key[32];
} open_primitive;

static int index_in(const cJSON *object, const char *name) {
    return json_member(object, name)->valueint;
}

static bool find_used(copier *from, open_primitive *open) {
    const primitive *shape = &open->shape;
    size_t count = shape->indices.count;
    open->used.count = count;
    if (shape->indices.bytes) {
        open->indices = allocate(count, sizeof *open->indices);
        for (size_t i = 0; i < count; i++)
            if (!primitive_vertex(shape, i, &open->indices[i], from->file.why))
                return false;
        open->used = select_vertices(open->indices, count);
    }
    const cJSON *draco = json_extension(shape->json, "KHR_draco_mesh_compression");
    if (open->indices)
        snprintf(open->indices_key, sizeof open->indices_key, "%s %d", draco ? "draco" : "indices",
                 draco ? index_in(draco, "bufferView") : index_in(shape->json, "indices"));
    if (draco || (open->indices && open->used.count < shape->positions.count))
        memcpy(open->vertices_key, open->indices_key, sizeof open->vertices_key);
    else
        snprintf(open->vertices_key, sizeof open->vertices_key, "first %zu", open->used.count);
    return true;
}

/* The reader takes all of Draco's attributes as floats. This gives them back the integer type that
 * the file states. */
static accessor narrow_decoded(gltf *file, const accessor *decoded, accessor stated) {
    stated.count = decoded->count;
    stated.stride = accessor_element_size(&stated);
    size_t size = stated.stride / stated.width;
    char *bytes = gltf_keep(file, allocate(stated.count, stated.stride));
    const float *numbers = (const float *)decoded->bytes;
    for (size_t i = 0; i < stated.count * stated.width; i++) {
        int64_t whole = (int64_t)fmin(fmax(numbers[i], INT32_MIN), UINT32_MAX);
        memcpy(bytes + i * size, &whole, size);
    }
    stated.bytes = bytes;
    return stated;
}

/* Draco rounds each weight alone, and glTF wants their sum to be 1. */
static void normalise_weights(const accessor *decoded) {
    float(*weights)[ACCESSOR_VEC4] = (float(*)[ACCESSOR_VEC4])decoded->bytes;
    for (size_t i = 0; i < decoded->count; i++) {
        float sum = weights[i][0] + weights[i][1] + weights[i][2] + weights[i][3];
        for (int k = 0; sum > 0 && k < ACCESSOR_VEC4; k++)
            weights[i][k] /= sum;
    }
}

static bool are_all_weights(const primitive *shape, const char *name, const accessor *values) {
    return strcmp(name, "WEIGHTS_0") == 0 && values->width == ACCESSOR_VEC4 &&
           !primitive_has_attribute(shape, "WEIGHTS_1");
}

static bool read_attribute(gltf *file, primitive *shape, const cJSON *item, bool is_target,
                           accessor *values) {
    accessor stated;
    if (!gltf_accessor_layout(file, item, ACCESSOR_ANY, &stated))
        return false;
    if (is_target)
        return gltf_accessor(file, item, stated.width, values);
    if (!primitive_attribute(file, shape, item->string, stated.width, values))
        return false;
    if (!primitive_is_decoded(shape, item->string))
        return true;
    if (stated.type != COMPONENT_FLOAT)
        *values = narrow_decoded(file, values, stated);
    else if (are_all_weights(shape, item->string, values))
        normalise_weights(values);
    return true;
}

/* The attributes of the primitive, or of one of its morph targets. */
static bool copy_attributes(copier *from, open_primitive *open, const cJSON *json, bool is_target,
                            cJSON *copy) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json) {
        uint32_t index;
        if (!item->string)
            return fail(from->file.why, "a morph target is not an object");
        if (!gltf_index(&from->file, item, GLTF_ACCESSOR, &index))
            return false;
        array_use use = strcmp(item->string, "POSITION") == 0 ? USE_POSITIONS : USE_ATTRIBUTE;
        g_autofree char *key = g_strdup_printf("%u as %d, %s", index, use, open->vertices_key);
        uint32_t place = copier_recall(from, key);
        accessor values;
        if (place == GLTF_NONE &&
            !(read_attribute(&from->file, &open->shape, item, is_target, &values) &&
              copy_elements(from, &values, open->used, use, &place)))
            return false;
        copier_remember(from, key, place);
        cJSON_AddNumberToObject(copy, item->string, place);
    }
    return true;
}

static void copy_indices(copier *from, const open_primitive *open, cJSON *copy) {
    uint32_t place = copier_recall(from, open->indices_key);
    if (place == GLTF_NONE)
        place = array_add_indices(from->out, open->indices, open->shape.indices.count, open->used);
    copier_remember(from, open->indices_key, place);
    cJSON_AddNumberToObject(copy, "indices", place);
}

static bool copy_geometry(copier *from, open_primitive *open, cJSON *copy) {
    const cJSON *json = open->shape.json, *target;
    if (!find_used(from, open) || !copy_attributes(from, open, json_member(json, "attributes"),
                                                   false, json_ensure_object(copy, "attributes")))
        return false;
    if (open->indices)
        copy_indices(from, open, copy);
    if (open->shape.mode != MODE_TRIANGLES)
        cJSON_AddNumberToObject(copy, "mode", open->shape.mode);
    cJSON_ArrayForEach(target, json_member(json, "targets")) {
        if (!copy_attributes(from, open, target, true, json_append_object(copy, "targets")))
            return false;
    }
    return true;
}

static bool copy_mapping(copier *from, const cJSON *json, cJSON *copy) {
    copy_members(json, copy, MEMBERS("name", "extras"));
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(json, "variants")) {
        uint32_t place;
        if (!copy_entry(from, item, GLTF_VARIANT, copy_leaf, &place))
            return false;
        cJSON_AddItemToArray(json_ensure_array(copy, "variants"), cJSON_CreateNumber(place));
    }
    return copy_reference(from, json, copy, "material", GLTF_MATERIAL, copy_material);
}

static bool copy_looks(copier *from, const cJSON *json, cJSON *copy) {
    copy_members(json, copy, MEMBERS("extras"));
    const cJSON *mapping;
    cJSON_ArrayForEach(mapping, json_member(json_extension(json, VARIANTS), "mappings")) {
        cJSON *variants = copier_extend(from, copy, VARIANTS);
        if (!copy_mapping(from, mapping, json_append_object(variants, "mappings")))
            return false;
    }
    return copy_reference(from, json, copy, "material", GLTF_MATERIAL, copy_material);
}

/* One with nothing to draw is left out. */
static bool copy_primitive(copier *from, const cJSON *json, cJSON *mesh) {
    open_primitive open = {0};
    bool done = primitive_open(&from->file, json, &open.shape);
    if (done && open.shape.indices.count > 0) {
        cJSON *copy = json_append_object(mesh, "primitives");
        done = copy_geometry(from, &open, copy) && copy_looks(from, json, copy);
    }
    primitive_close(&open.shape);
    free(open.indices);
    free(open.used.elements);
    return done;
}

bool copy_mesh(copier *from, const cJSON *json, cJSON *copy) {
    copy_members(json, copy, MEMBERS("name", "weights", "extras"));
    size_t index = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(json, "primitives")) {
        if (!copy_primitive(from, item, copy))
            return fail(from->file.why, "primitive %zu: %s", index, from->file.why->text);
        index++;
    }
    return true;
}
