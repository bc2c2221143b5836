/* The objects to write of one file. */
#ifndef TOOL_EXPORT_BATCH_H
#define TOOL_EXPORT_BATCH_H

#include "model.h"

typedef struct batch {
    const model *scene;
    const uint32_t *ids; /* rising */
    uint32_t count;
} batch;

static inline const model_object *batch_object(const batch *objects, uint32_t index) {
    return &objects->scene->objects[objects->ids[index]];
}

#endif
