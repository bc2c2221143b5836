#include "arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the stored numbers, as glTF asks, even if they are normalised. */
static void add_bounds(cJSON *json, accessor packed) {
    double min[ACCESSOR_MAT4], max[ACCESSOR_MAT4], numbers[ACCESSOR_MAT4];
    packed.full_scale = 0;
    accessor_read(&packed, 0, min);
    accessor_read(&packed, 0, max);
    for (size_t i = 1; i < packed.count; i++) {
        accessor_read(&packed, i, numbers);
        for (size_t k = 0; k < packed.width; k++) {
            min[k] = fmin(min[k], numbers[k]);
            max[k] = fmax(max[k], numbers[k]);
        }
    }
    cJSON_AddItemToObject(json, "min", cJSON_CreateDoubleArray(min, (int)packed.width));
    cJSON_AddItemToObject(json, "max", cJSON_CreateDoubleArray(max, (int)packed.width));
}

uint32_t array_add(glb *out, const accessor *values, selection chosen, array_use use) {
    static const view_kind kinds[] = {[USE_BIND_MATRICES] = VIEW_OF_BIND_MATRICES,
                                      [USE_ATTRIBUTE] = VIEW_OF_VERTICES,
                                      [USE_POSITIONS] = VIEW_OF_VERTICES,
                                      [USE_INDICES] = VIEW_OF_INDICES};
    bool per_vertex = kinds[use] == VIEW_OF_VERTICES;
    size_t size = accessor_element_size(values);
    accessor packed = *values;
    packed.count = chosen.count;
    packed.stride = per_vertex ? (size + 3) / 4 * 4 : size;

    cJSON *json = cJSON_CreateObject();
    char *bytes = glb_reserve(out, kinds[use], per_vertex ? packed.stride : 0,
                              packed.count * packed.stride, json);
    for (size_t i = 0; i < chosen.count; i++) {
        size_t element = chosen.elements ? chosen.elements[i] : i;
        memcpy(bytes + i * packed.stride, values->bytes + element * values->stride, size);
    }
    packed.bytes = bytes;

    cJSON_AddNumberToObject(json, "componentType", packed.type);
    if (packed.full_scale > 0)
        cJSON_AddTrueToObject(json, "normalized");
    cJSON_AddNumberToObject(json, "count", (double)packed.count);
    cJSON_AddStringToObject(json, "type", accessor_type_name(&packed));
    if (use == USE_POSITIONS || use == USE_TIMES)
        add_bounds(json, packed);
    return glb_add(out, GLTF_ACCESSOR, json);
}

static int by_value(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* By sorting, since a table of all vertices would cost each of many small parts the whole array. */
selection select_vertices(const uint32_t *indices, size_t count) {
    selection used = {duplicate(indices, count, sizeof *indices), 0};
    qsort(used.elements, count, sizeof *used.elements, by_value);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || used.elements[i] != used.elements[used.count - 1])
            used.elements[used.count++] = used.elements[i];
    return used;
}

uint32_t array_add_indices(glb *out, const uint32_t *indices, size_t count, selection vertices) {
    g_autofree uint32_t *places = allocate(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *found =
            bsearch(&indices[i], vertices.elements, vertices.count, sizeof *indices, by_value);
        places[i] = (uint32_t)(found - vertices.elements);
    }
    /* A narrower index is the first bytes of a wide one. The greatest value restarts a strip. */
    accessor values = {.bytes = (const char *)places,
                       .count = count,
                       .stride = sizeof *places,
                       .type = vertices.count <= UINT16_MAX ? COMPONENT_UINT16 : COMPONENT_UINT32,
                       .width = ACCESSOR_SCALAR};
    return array_add(out, &values, (selection){.count = count}, USE_INDICES);
}
