/* Accessors for the output. Each is packed afresh from chosen elements, so nothing that lay between
 * or beside them comes along. */
#ifndef TOOL_EXPORT_ARRAYS_H
#define TOOL_EXPORT_ARRAYS_H

#include "glb.h"
#include "gltf/accessors.h"

typedef struct selection {
    uint32_t *elements; /* rising; null means the first `count` */
    size_t count;
} selection;

typedef enum array_use {
    USE_DATA,
    USE_TIMES, /* of an animation */
    USE_BIND_MATRICES,
    USE_ATTRIBUTE,
    USE_POSITIONS,
    USE_INDICES
} array_use;

/* Returns the accessor's index. There must be at least one element. */
uint32_t array_add(glb *out, const accessor *values, selection chosen, array_use use);

/* The vertices that some indices name. Free its elements. */
selection select_vertices(const uint32_t *indices, size_t count);

/* The indices, as places among the vertices that select_vertices chose. */
uint32_t array_add_indices(glb *out, const uint32_t *indices, size_t count, selection vertices);

#endif
