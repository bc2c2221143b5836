/* A GLB on its way to being written. It starts empty, so it holds only what is put in. */
#ifndef TOOL_EXPORT_GLB_H
#define TOOL_EXPORT_GLB_H

#include "gltf/document.h"

typedef struct glb {
    cJSON *root, *roots; /* the whole JSON, and the scene's nodes */
    cJSON *arrays[GLTF_KINDS];
    uint32_t counts[GLTF_KINDS];
    GPtrArray *views;  /* the bytes of each buffer view, as a GString */
    GHashTable *pools; /* from a kind and a stride to the view that their arrays share */
} glb;

/* Arrays of different kinds may not share a view. Those that a GPU reads are glTF's targets. */
typedef enum view_kind {
    VIEW_OF_DATA,
    VIEW_OF_BIND_MATRICES,
    VIEW_OF_VERTICES = 34962,
    VIEW_OF_INDICES
} view_kind;

glb glb_begin(void);
void glb_free(glb *out);

/* Takes the item, and returns its index. */
uint32_t glb_add(glb *out, gltf_kind kind, cJSON *item);

/* A buffer view with a copy of the bytes. */
uint32_t glb_add_view(glb *out, span bytes);

/* Zeroed room in a shared view, until the next call. It tells the accessor where that is. The
 * stride is 0 unless it is a view of vertices. */
char *glb_reserve(glb *out, view_kind kind, size_t stride, size_t size, cJSON *accessor_json);

/* Lists an extension as used, and perhaps as required. */
void glb_declare(glb *out, const char *extension, bool required);

/* Adds to the copyright, unless the text is null. */
void glb_credit(glb *out, const char *copyright);

/* The file's bytes, from malloc. Null on failure. */
void *glb_finish(glb *out, size_t *size, failure *why);

/* The member of that name, which is added if there is none. */
cJSON *json_ensure_object(cJSON *object, const char *name);
cJSON *json_ensure_array(cJSON *object, const char *name);

/* Adds an empty object to the array of that name. */
cJSON *json_append_object(cJSON *owner, const char *name);

#endif
