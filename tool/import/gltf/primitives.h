/* A primitive's indices and attributes, whether they lie in accessors or in a Draco stream. */
#ifndef TOOL_IMPORT_GLTF_PRIMITIVES_H
#define TOOL_IMPORT_GLTF_PRIMITIVES_H

#include "accessors.h"
#include "draco.h"

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} primitive_mode;

typedef struct primitive {
    const cJSON *json;
    primitive_mode mode;
    accessor positions;
    accessor indices; /* with no bytes, it counts up from 0 */
    draco_mesh *draco;
    GPtrArray *decoded; /* the arrays taken from `draco` */
} primitive;

/* Close it even after a failure. One with no positions has no indices either. */
bool primitive_open(gltf *file, const cJSON *json, primitive *shape);
void primitive_close(primitive *shape);

bool primitive_has_attribute(const primitive *shape, const char *name);

/* Whether the attribute comes out of a Draco stream, and so as packed floats of its own. */
bool primitive_is_decoded(const primitive *shape, const char *name);

/* The result has an element for each position, and lasts until primitive_close. */
bool primitive_attribute(gltf *file, primitive *shape, const char *name, accessor_width width,
                         accessor *values);

bool primitive_check_length(const primitive *shape, const accessor *values, const char *name,
                            failure *why);

size_t primitive_triangle_count(const primitive *shape);

/* Which of the indices is the given corner of the primitive as a triangle list. */
size_t primitive_corner_index(const primitive *shape, size_t corner);

/* Of a primitive of points or lines. A point is a stroke whose two ends are the same index. */
size_t primitive_stroke_count(const primitive *shape);
size_t primitive_end_index(const primitive *shape, size_t stroke, size_t end);

/* The vertex that an index names. */
bool primitive_vertex(const primitive *shape, size_t index, uint32_t *vertex, failure *why);

#endif
