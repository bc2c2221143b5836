/* Typed arrays, read in place: a primitive pays only for the vertices that it uses. */
#ifndef TOOL_IMPORT_GLTF_ACCESSORS_H
#define TOOL_IMPORT_GLTF_ACCESSORS_H

#include "document.h"

typedef enum component_type {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT
} component_type;

/* The components in an element. */
typedef enum accessor_width {
    ACCESSOR_ANY, /* to ask for an accessor, whatever its width */
    ACCESSOR_SCALAR,
    ACCESSOR_VEC2,
    ACCESSOR_VEC3,
    ACCESSOR_VEC4,
    ACCESSOR_MAT4 = 16
} accessor_width;

typedef struct accessor {
    const char *bytes;
    size_t count, stride;
    component_type type;
    accessor_width width;
    double full_scale; /* the stored value that means 1 if it is normalised; otherwise 0 */
} accessor;

/* The accessor that the item refers to, with every element known to be in range. */
bool gltf_accessor(gltf *file, const cJSON *item, accessor_width width, accessor *values);

/* The same, but with no bytes: for an accessor whose data a codec supplies. */
bool gltf_accessor_layout(gltf *file, const cJSON *item, accessor_width width, accessor *values);

size_t accessor_element_size(const accessor *values);

/* Such as "VEC3". */
const char *accessor_type_name(const accessor *values);

/* Writes values->width numbers. */
void accessor_read(const accessor *values, size_t element, double *numbers);

bool accessor_check_unsigned(const accessor *values, const char *role, failure *why);

/* For an accessor that passed accessor_check_unsigned. */
uint32_t accessor_read_index(const accessor *values, size_t element);

#endif
