/* Whether any point of an object's triangles can be seen. It cuts polygons and takes no samples,
 * so no part is too thin for it, and no gap too narrow but a seam under 1/256 pixel. */
#ifndef TOOL_SIGHT_H
#define TOOL_SIGHT_H

#include "blinds.h"

typedef struct sight {
    const model *scene;
    draw_list drawn;
    projector camera;
    bool at_centres; /* only pixel centres count */
    blinds opaque;
} sight;

/* The scene and the list must outlive it. Ghosts and meshes that deform hide nothing. */
sight sight_create(const model *scene, const shot *camera, draw_list drawn, bool at_centres);
void sight_destroy(sight *view);

/* Of the object at an index of the list. It is seen through glass, and where it ties in depth with
 * another. Any number of threads may ask at once. */
bool sight_sees(const sight *view, uint32_t index);

#endif
