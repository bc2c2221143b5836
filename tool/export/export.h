/* Writes some of a scene's objects as a GLB. docs/export.md says what is carried over. */
#ifndef TOOL_EXPORT_H
#define TOOL_EXPORT_H

#include "import/import.h"

typedef struct export_desc {
    const model *scene;
    const bool *kept;              /* by id */
    struct source *const *sources; /* by an object's `file`; null for one that is not glTF */
    uint32_t source_count;
} export_desc;

/* The file's bytes, from malloc, or null on failure. What is left out gets a note in `report`. */
void *export_glb(const export_desc *desc, size_t *size, model *report, failure *why);

#endif
