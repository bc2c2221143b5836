/* What is drawn of an object, as triangles on the screen. */
#ifndef TOOL_SIGHT_FACETS_H
#define TOOL_SIGHT_FACETS_H

#include "polygon.h"
#include "render/algebra.h"
#include "render/shot.h"

#define FRUSTUM_PLANES 6

/* A camera as `lens` makes them, with its sections. */
typedef struct projector {
    mat4 world_to_eye, projection;
    vec4 planes[FRUSTUM_PLANES + SHOT_MAX_SECTIONS]; /* in eye space */
    uint32_t plane_count;
    double width, height;
    bool parallel;
} projector;

/* Counter-clockwise, and within the view. Depth grows away from the eye and is linear on the
 * screen: -1 / distance in perspective, and the distance in a parallel view. */
typedef struct facet {
    spot corners[3];
    ramp depth;
    double nearest, farthest;
    uint32_t object;
} facet;

typedef struct rectangle {
    spot low, high;
} rectangle;

projector projector_from_shot(const shot *camera);

/* Depths near this one that differ by less are taken to tie. */
double projector_tie(const projector *camera, double depth);

static inline rectangle facet_bounds(const facet *shape) {
    spot a = shape->corners[0], b = shape->corners[1], c = shape->corners[2];
    return (rectangle){{lesser(a.x, lesser(b.x, c.x)), lesser(a.y, lesser(b.y, c.y))},
                       {greater(a.x, greater(b.x, c.x)), greater(a.y, greater(b.y, c.y))}};
}

/* Returns true to stop the walk. */
typedef bool facet_visitor(void *context, const facet *shape);

typedef enum facet_choice {
    FACETS_OPAQUE,
    FACETS_ALL /* with points, lines and the outlines of cuts, each one pixel wide */
} facet_choice;

/* Returns whether the visitor stopped it. */
bool facets_walk(const projector *camera, const model *scene, uint32_t id, portion drawn,
                 facet_choice choice, facet_visitor *visit, void *context);

#endif
