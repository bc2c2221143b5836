/* Turns triangles into runs of samples, and keeps a depth buffer.
 *
 * Screen space is homogeneous: (x / w, y / w) is in pixels, and z / w is the depth. Depth grows
 * away from the eye whatever the host's convention. In perspective it is -1 / distance, and in a
 * parallel view it is measured from the near plane. */
#ifndef TOOL_RENDER_RASTER_H
#define TOOL_RENDER_RASTER_H

#include "algebra.h"
#include "shot.h"

#define RASTER_NOBODY UINT32_MAX

/* The pixels with x0 <= x < x1 and y0 <= y < y1. */
typedef struct region {
    uint32_t x0, y0, x1, y1;
} region;

/* The samples of one triangle in one row. */
typedef struct span {
    const model_part *part;
    uint32_t first_index; /* where the triangle begins in the mesh's indices */
    uint32_t y, x0, x1;
    size_t row; /* the index of the row's first pixel */
    double depth, depth_step;
} span;

static inline double span_depth(const span *run, uint32_t x) {
    return run->depth + run->depth_step * (x - run->x0);
}

typedef void span_visitor(void *context, const span *run);

typedef enum part_filter {
    PARTS_OPAQUE = 1,
    PARTS_SEE_THROUGH = 2,
    PARTS_ALL = 3
} part_filter;

enum {
    RASTER_NEAR_PLANE = 4, /* after the four sides */
    RASTER_FAR_PLANE,
    RASTER_FRUSTUM_PLANES,
    RASTER_MAX_PLANES = RASTER_FRUSTUM_PLANES + SHOT_MAX_SECTIONS
};

typedef struct raster {
    uint32_t width, height;
    mat4 world_to_eye, eye_to_screen;
    bool mirrors;                   /* the camera shows counter-clockwise triangles as clockwise */
    vec4 planes[RASTER_MAX_PLANES]; /* in eye space */
    uint32_t plane_count;

    sample at;
    region window;
    double *depth;             /* infinity where nothing is drawn */
    uint32_t *owner;           /* RASTER_NOBODY there */
    uint32_t *owning_triangle; /* where it begins in the owner's indices */

    struct raster_vertex *vertices;
    uint32_t vertex_capacity;
} raster;

raster raster_create(const shot *camera);
void raster_destroy(raster *target);

region raster_viewport(const raster *target);

/* Clears the window. Until the next call, all drawing is within it and at that sample. */
void raster_begin(raster *target, sample at, region window);

/* An object's oriented box, on the screen. Bit 0 of a corner's index picks the greater x. */
typedef struct placed_box {
    vec4 corners[8];
    bool outside;      /* wholly behind one plane, or empty */
    uint32_t crossing; /* a bit for each plane that has a corner behind it */
} placed_box;

vec4 box_corner(const model_mesh *mesh, int corner);
mat4 raster_object_to_screen(const raster *target, const double transform[16]);
placed_box raster_place_box(const raster *target, const model_mesh *mesh,
                            const double transform[16]);

/* Visits what is drawn of a mesh, with no depth test. */
void raster_scan(raster *target, const model_mesh *mesh, portion drawn, const double transform[16],
                 part_filter filter, span_visitor *visit, void *context);

/* Draws the opaque parts of solid objects into the depth buffer. */
void raster_draw(raster *target, const model *scene, draw_list list);

#endif
