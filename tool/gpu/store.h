/* A model in a device's memory, as the shaders read it. */
#ifndef TOOL_GPU_STORE_H
#define TOOL_GPU_STORE_H

#include "gfx.h"
#include "layout.h"

/* The ways that a material is drawn. */
typedef enum store_finish {
    FINISH_SOLID,
    FINISH_GLASS,
    FINISH_GHOST,
    FINISH_COUNT
} store_finish;

typedef struct store {
    gfx_buffer *positions, *indices, *materials;
    gfx_image *objects, *vertices; /* the tables of shaders/place.glsl */
    uint32_t row_bits;

    /* By id: its entry in `objects`. Movers have a second one at the end, so that a frame uploads
     * only those. */
    uint32_t *entries;
} store;

store store_create(gfx *device, const model *scene, const layout *placed);
void store_destroy(gfx *device, store *stored);

/* Uploads the transforms of `count` objects, from the id `first` on. */
void store_move(gfx *device, store *stored, const model *scene, uint32_t first, uint32_t count);

/* Uploads what model_animate moved. */
void store_follow_movers(gfx *device, store *stored, const model *scene);

/* A double as a float, and what that leaves out. */
static inline void store_split(double value, float *rounded, float *rest) {
    /* GCC 12 folds a round trip through a float away when it vectorises. */
    volatile float kept = (float)value;
    *rounded = kept;
    *rest = (float)(value - kept);
}

/* The uniforms of a material. */
gfx_place store_material(const store *stored, uint32_t material, store_finish finish);

#endif
