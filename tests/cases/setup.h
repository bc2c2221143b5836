/* Turns a row of the table into a scene and cameras. Nothing here depends on the back end. */
#ifndef TESTS_SETUP_H
#define TESTS_SETUP_H

#include "cases.h"
#include "optics.h"

typedef struct convention {
    viscull_depth depth;
    bool infinite, flip_y;
} convention;

/* One copy of one of the row's objects. Its index is its `user`. */
typedef struct case_instance {
    const case_object *source;
    viscull_mesh mesh;
    viscull_object handle;
    uint32_t section_set;
    double position[3];
} case_instance;

typedef struct case_scene {
    const hard_case *row;
    viscull_scene *scene;
    case_instance *instances;
    uint32_t count;
    model drawn; /* for a back end that draws: an object for each instance */
} case_scene;

/* The row's walls, and one of its boxes. */
case_scene case_scene_create(const hard_case *row, const case_object *box);
void case_scene_destroy(case_scene *set);

/* The same in an empty scene of the caller's, which is left empty again. */
case_scene case_scene_enter(viscull_scene *scene, const hard_case *row, const case_object *box);
void case_scene_leave(case_scene *set);

/* Moves, marks or removes what the row's sequel changes. */
void case_scene_change(case_scene *set);

/* `given` may point into `camera`. */
void case_camera_set(host_camera *given, shot *camera, const hard_case *row,
                     const case_camera *described, convention style);

#endif
