/* Buffers and buffer views. Each is read when it is first needed. */
#ifndef TOOL_IMPORT_GLTF_BUFFERS_H
#define TOOL_IMPORT_GLTF_BUFFERS_H

#include "document.h"

typedef struct buffer_view {
    span data;     /* already decompressed */
    size_t stride; /* 0 if the elements are packed */
} buffer_view;

/* The view that the object's "bufferView" refers to. Null on failure. */
const buffer_view *gltf_buffer_view(gltf *file, const cJSON *object);

/* The bytes of a data URI, or of the file that a relative one names. */
bool gltf_read_uri(gltf *file, const char *uri, span *data);

/* Mentions the files of every buffer and image, used or not. */
void gltf_mention_files(const gltf *file);

#endif
