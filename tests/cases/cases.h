/* Faults that users of other cullers meet, as data that any back end can run.
 *
 * Unless a row says otherwise, the eye is at the origin and looks down -Z with Y up, at 60 degrees
 * on 1920x1080, with near 0.1 and far 1000. One unit at depth 10 is then 93.5 pixels. LODs that
 * have errors are chosen within 1 pixel. */
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include <viscull/viscull.h>

typedef enum fate {
    EITHER,
    KEEP, /* in every frame */
    DROP  /* from the third frame of a still scene */
} fate;

typedef enum case_shape {
    SHAPE_NONE, /* ends a list */
    SHAPE_BOX,
    SHAPE_WALL,      /* faces +Z */
    SHAPE_SIDE_WALL, /* faces -X */
    SHAPE_FLOOR,     /* faces +Y */
    SHAPE_NO_TRIANGLES
} case_shape;

typedef struct case_extent {
    double min[3], max[3];
} case_extent;

typedef struct case_rectangle {
    double x0, x1, y0, y1; /* all zero for none */
} case_rectangle;

/* Copies on a grid in X and Y. Zero columns means just the one. */
typedef struct case_grid {
    uint32_t columns, rows;
    double step_x, step_y;
} case_grid;

typedef struct case_object {
    case_extent extent;
    case_shape shape;
    fate first, then; /* `then` is for the row's sequel */
    bool changes;     /* the sequel moves, marks or removes it */

    bool reversed, double_sided, see_through;
    case_rectangle hole;   /* in a wall */
    case_rectangle coarse; /* a wall's LOD 1, which is whole */
    double coarse_beyond;
    float coarse_error;
    float errors[3]; /* of LODs 1 to 3, which are otherwise the same as LOD 0 */
    uint8_t lod;     /* what a kept object must be drawn at */
    bool glazed;     /* a see-through pane fills the hole */

    uint32_t layers, flags, group;
    viscull_padding padding;
    double section[4];         /* its own */
    const case_extent *bounds; /* in place of the mesh's own */
    double scale[3];           /* all zero for none */
    double shear;              /* x += shear z */
    double position[3];
    case_grid copies;
} case_object;

typedef struct case_camera {
    double eye[3];
    bool looks_down; /* along -Y, with -Z up */
    uint32_t width, height;
    double fov, ortho_height;
    case_rectangle near_rectangle;
    const double *z_near;
    double z_far;
    double oblique[4]; /* a near plane */
    double section[4];
    float jitter, min_pixels;
    uint32_t hidden_layers;
    bool depth_clamp;
} case_camera;

typedef enum case_sequel {
    SEQUEL_NONE,
    SEQUEL_SECOND_VIEW, /* `second` is culled in every frame too, by a view of its own */
    SEQUEL_CUT,         /* after the still frames, the camera becomes `second` */
    SEQUEL_MOVE,        /* objects that change are moved by `motion`, through their transforms */
    SEQUEL_NEW_BOUNDS,  /* the same, through their bounds, as by a skin's joint */
    SEQUEL_REMOVE,
    SEQUEL_SET_FLAGS, /* they are given `new_flags` */
    SEQUEL_SWAY       /* the camera and `second` take turns, and the LOD may change once, by one */
} case_sequel;

typedef enum case_samples {
    SAMPLES_EVERY_MODE,
    SAMPLES_ANY_ONLY, /* no pixel centre would tell */
    SAMPLES_MSAA4
} case_samples;

/* Each stands for eight conventions: the four ranges of depth, with Y up and down. */
enum {
    FINITE_CONVENTIONS = 1,
    INFINITE_CONVENTIONS = 2,
    ALL_CONVENTIONS = 3
};

#define CASE_MAX_OBJECTS 3

typedef struct hard_case {
    const char *name;
    case_object walls[CASE_MAX_OBJECTS]; /* always there */
    case_object boxes[CASE_MAX_OBJECTS]; /* each is tried alone with the walls */
    case_camera camera, second;
    double motion[3];
    double origin[3];     /* moves the eye and the whole scene */
    const uint32_t *room; /* the results are also copied to a list of this size */
    case_sequel sequel;
    uint32_t new_flags;
    case_samples samples;
    unsigned conventions;
    bool needs_clusters; /* every face is a cluster; other rows run both with them and without */
    bool stereo;  /* `camera` is the left eye and `second` the right, and they share a list */
    bool doubles; /* matrices are floats otherwise */
} hard_case;

extern const hard_case hard_cases[];
extern const size_t hard_case_count;

#endif
