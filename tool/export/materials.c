#include "materials.h"

#include "gltf/buffers.h"

#include <string.h>

/* An image in a file of its own need not state its type, but one in a GLB must. */
static const char *type_of_image(span bytes) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } formats[] = {
        {0, "\x89PNG", "image/png"},   {0, "\xFF\xD8\xFF", "image/jpeg"},
        {8, "WEBP", "image/webp"},     {1, "KTX 20", "image/ktx2"},
        {4, "ftypavif", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        size_t length = strlen(formats[i].mark);
        if (bytes.size >= formats[i].offset + length &&
            memcmp(bytes.bytes + formats[i].offset, formats[i].mark, length) == 0)
            return formats[i].type;
    }
    return NULL;
}

static bool read_image(gltf *file, const cJSON *json, span *bytes) {
    const char *uri = json_string(json, "uri", NULL);
    if (uri)
        return gltf_read_uri(file, uri, bytes);
    const buffer_view *view = gltf_buffer_view(file, json);
    if (view)
        *bytes = view->data;
    return view != NULL;
}

static bool copy_image(copier *from, const cJSON *json, cJSON *copy) {
    span bytes;
    if (!read_image(&from->file, json, &bytes) || !gltf_spend(&from->file, bytes.size, 1))
        return false;
    const char *type = type_of_image(bytes);
    if (!type)
        return fail(from->file.why, "it is not PNG, JPEG, WebP, KTX2, AVIF or DDS");
    copy_members(json, copy, MEMBERS("name", "extras"));
    cJSON_AddStringToObject(copy, "mimeType", type);
    cJSON_AddNumberToObject(copy, "bufferView", glb_add_view(from->out, bytes));
    return true;
}

static bool copy_extensions(copier *from, const cJSON *json, cJSON *copy, entry_copier *fill) {
    const cJSON *extension;
    cJSON_ArrayForEach(extension, json_member(json, "extensions")) {
        const char *name = extension->string;
        if (name && copier_carries(name) && !fill(from, extension, copier_extend(from, copy, name)))
            return false;
    }
    return true;
}

static bool copy_source(copier *from, const cJSON *json, cJSON *copy) {
    return copy_reference(from, json, copy, "source", GLTF_IMAGE, copy_image);
}

static bool copy_texture(copier *from, const cJSON *json, cJSON *copy) {
    copy_members(json, copy, MEMBERS("name", "extras"));
    return copy_reference(from, json, copy, "sampler", GLTF_SAMPLER, copy_leaf) &&
           copy_source(from, json, copy) && copy_extensions(from, json, copy, copy_source);
}

static bool copy_texture_use(copier *from, const cJSON *json, cJSON *copy) {
    copy_members(json, copy, MEMBERS("texCoord", "scale", "strength", "extras"));
    return copy_reference(from, json, copy, "index", GLTF_TEXTURE, copy_texture) &&
           copy_extensions(from, json, copy, copy_leaf);
}

/* Factors, and textures, whose names end alike in glTF and in all of its extensions. */
static bool copy_shading(copier *from, const cJSON *json, cJSON *copy) {
    const cJSON *member;
    cJSON_ArrayForEach(member, json) {
        const char *name = member->string;
        if (!name || cJSON_IsNull(member))
            continue;
        if (!cJSON_IsObject(member) || strcmp(name, "extras") == 0)
            cJSON_AddItemToObject(copy, name, cJSON_Duplicate(member, true));
        else if (g_str_has_suffix(name, "Texture") &&
                 !copy_texture_use(from, member, cJSON_AddObjectToObject(copy, name)))
            return false;
    }
    return true;
}

bool copy_material(copier *from, const cJSON *json, cJSON *copy) {
    const cJSON *metallic = json_member(json, "pbrMetallicRoughness");
    if (metallic && !copy_shading(from, metallic, cJSON_AddObjectToObject(copy, metallic->string)))
        return false;
    return copy_shading(from, json, copy) && copy_extensions(from, json, copy, copy_shading);
}
