#include "buffers.h"

#include "meshopt.h"

#include <string.h>

static bool decode_data_uri(gltf *file, const char *uri, span *data) {
    const char *marker = strstr(uri, ";base64,");
    if (!marker)
        return fail(file->why, "its data URI is not base64");
    data->bytes = gltf_keep(file, g_base64_decode(strchr(marker, ',') + 1, &data->size));
    return true;
}

/* An exporter may not have escaped a name such as "100%.bin". */
static char *name_in(const char *uri) {
    char *name = g_uri_unescape_string(uri, NULL);
    return name ? name : g_strdup(uri);
}

static void mention_each(const gltf *file, const char *array) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(file->root, array)) {
        const char *uri = json_string(item, "uri", NULL);
        g_autofree char *name = uri && !g_uri_peek_scheme(uri) ? name_in(uri) : NULL;
        if (name)
            source_mention(file->files, name);
    }
}

void gltf_mention_files(const gltf *file) {
    mention_each(file, "buffers");
    mention_each(file, "images");
}

bool gltf_read_uri(gltf *file, const char *uri, span *data) {
    const char *scheme = g_uri_peek_scheme(uri);
    if (scheme && strcmp(scheme, "data") == 0)
        return decode_data_uri(file, uri, data);
    if (scheme)
        return fail(file->why,
                    "\"%.300s\" is not a relative path; put the file in the scene's folder, and "
                    "name it so",
                    uri);
    g_autofree char *name = name_in(uri);
    return source_read(file->files, name, data, file->why);
}

static bool load_buffer(gltf *file, uint32_t index, const cJSON *json, void *result) {
    span *data = result;
    size_t size = 0;
    if (!json_required_size(json, "byteLength", &size, file->why))
        return false;
    const char *uri = json_string(json, "uri", NULL);
    if (!uri && (index > 0 || !file->binary.bytes))
        return fail(file->why, "its data is missing: it has no \"uri\" and no GLB chunk");
    if (!uri)
        *data = file->binary;
    else if (!gltf_read_uri(file, uri, data))
        return false;
    if (data->size < size)
        return fail(file->why, "\"%.60s\" is truncated: it has %zu of its %zu bytes",
                    uri ? uri : "BIN", data->size, size);
    data->size = size;
    return true;
}

/* For a buffer view or its compressed form, which name their bytes alike. */
static bool read_range(gltf *file, const cJSON *json, span *range) {
    size_t offset = 0, size = 0;
    if (!json_size(json, "byteOffset", &offset, file->why) ||
        !json_required_size(json, "byteLength", &size, file->why))
        return false;
    const span *buffer =
        gltf_load(file, json_member(json, "buffer"), GLTF_BUFFER, load_buffer, sizeof *buffer);
    if (!buffer)
        return false;
    if (offset + size > buffer->size)
        return fail(file->why, "it ends at byte %zu of a buffer that has %zu", offset + size,
                    buffer->size);
    *range = (span){buffer->bytes + offset, size};
    return true;
}

static bool load_view(gltf *file, uint32_t index, const cJSON *json, void *result) {
    (void)index;
    buffer_view *view = result;
    if (!json_size(json, "byteStride", &view->stride, file->why))
        return false;
    const cJSON *meshopt = json_extension(json, "EXT_meshopt_compression");
    if (!meshopt)
        meshopt = json_extension(json, "KHR_meshopt_compression");
    if (!meshopt)
        return read_range(file, json, &view->data);
    span packed = {0};
    if (read_range(file, meshopt, &packed) &&
        gltf_decode_meshopt(file, meshopt, packed, &view->data))
        return true;

    /* The file may hold a plain copy too. If not, the codec's failure is the one to report. */
    failure cause = *file->why;
    return read_range(file, json, &view->data) || fail(file->why, "%s", cause.text);
}

const buffer_view *gltf_buffer_view(gltf *file, const cJSON *object) {
    return gltf_load(file, json_member(object, "bufferView"), GLTF_BUFFER_VIEW, load_view,
                     sizeof(buffer_view));
}
