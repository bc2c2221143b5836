#include "copier.h"

#include <stdlib.h>
#include <string.h>

static const char *const carried[] = {
    "ADOBE_materials_thin_transparency",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_astc",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_blend",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
    NULL,
};

bool copier_carries(const char *extension) {
    return g_str_has_prefix(extension, "KHR_materials_") || g_strv_contains(carried, extension);
}

bool copier_open(copier *from, source *files, glb *out, failure *why) {
    *from = (copier){.out = out,
                     .arrays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (!gltf_open(&from->file, files, why))
        return false;
    for (gltf_kind kind = 0; kind < GLTF_KINDS; kind++) {
        from->places[kind] = allocate(from->file.counts[kind], sizeof(uint32_t));
        for (uint32_t i = 0; i < from->file.counts[kind]; i++)
            from->places[kind][i] = GLTF_NONE;
    }
    /* No object names this one: it only allows more types of attributes. */
    if (json_lists(json_member(from->file.root, "extensionsUsed"), "KHR_mesh_quantization"))
        glb_declare(out, "KHR_mesh_quantization", true);
    return true;
}

void copier_close(copier *from) {
    for (gltf_kind kind = 0; kind < GLTF_KINDS; kind++)
        free(from->places[kind]);
    g_hash_table_destroy(from->arrays);
    gltf_close(&from->file);
}

bool copy_leaf(copier *from, const cJSON *json, cJSON *copy) {
    (void)from;
    const cJSON *member;
    cJSON_ArrayForEach(member, json) {
        if (member->string && strcmp(member->string, "extensions") != 0)
            cJSON_AddItemToObject(copy, member->string, cJSON_Duplicate(member, true));
    }
    return true;
}

bool copy_entry(copier *from, const cJSON *item, gltf_kind kind, entry_copier *fill,
                uint32_t *place) {
    uint32_t index;
    if (!gltf_index(&from->file, item, kind, &index))
        return false;
    *place = from->places[kind][index];
    if (*place != GLTF_NONE)
        return true;
    cJSON *entry = cJSON_CreateObject();
    *place = from->places[kind][index] = glb_add(from->out, kind, entry);
    return fill(from, from->file.entries[kind][index].json, entry) ||
           gltf_fail_in(&from->file, kind, index);
}

bool copy_reference(copier *from, const cJSON *json, cJSON *copy, const char *name, gltf_kind kind,
                    entry_copier *fill) {
    uint32_t place;
    if (!json_member(json, name))
        return true;
    if (!copy_entry(from, json_member(json, name), kind, fill, &place))
        return false;
    cJSON_AddNumberToObject(copy, name, place);
    return true;
}

void copy_members(const cJSON *json, cJSON *copy, const char *const *names) {
    for (; *names; names++)
        if (json_member(json, *names))
            cJSON_AddItemToObject(copy, *names, cJSON_Duplicate(json_member(json, *names), true));
}

cJSON *copier_extend(copier *from, cJSON *copy, const char *extension) {
    const cJSON *required = json_member(from->file.root, "extensionsRequired");
    glb_declare(from->out, extension, json_lists(required, extension));
    return json_ensure_object(json_ensure_object(copy, "extensions"), extension);
}

uint32_t copier_recall(const copier *from, const char *key) {
    const uint32_t *place = g_hash_table_lookup(from->arrays, key);
    return place ? *place : GLTF_NONE;
}

void copier_remember(copier *from, const char *key, uint32_t place) {
    g_hash_table_insert(from->arrays, g_strdup(key), g_memdup2(&place, sizeof place));
}

bool copy_elements(copier *from, const accessor *values, selection chosen, array_use use,
                   uint32_t *place) {
    if (chosen.count == 0)
        return fail(from->file.why, "an accessor is empty");
    size_t needed = chosen.elements ? (size_t)chosen.elements[chosen.count - 1] + 1 : chosen.count;
    if (values->count < needed)
        return fail(from->file.why, "an accessor has %zu elements where %zu are needed",
                    values->count, needed);
    if (!gltf_spend(&from->file, chosen.count, accessor_element_size(values)))
        return false;
    *place = array_add(from->out, values, chosen, use);
    return true;
}
