#include "setup.h"

#include "chance.h"
#include "host.h"
#include "sketch.h"

#include <stdlib.h>
#include <string.h>

static bool is_set(case_rectangle area) {
    return area.x0 < area.x1;
}

/* Writes a plane that is given from the row's origin. False if it is all zeros. */
static bool place_plane(const hard_case *row, const double given[4], double plane[4]) {
    plane[3] = given[3];
    for (int axis = 0; axis < 3; axis++) {
        plane[axis] = given[axis];
        plane[3] -= given[axis] * row->origin[axis];
    }
    return given[0] != 0 || given[1] != 0 || given[2] != 0;
}

/* ---- Meshes --------------------------------------------------------------------------------- */

static void sketch_frame(model_mesh *mesh, const case_object *wall) {
    const double *min = wall->extent.min, *max = wall->extent.max;
    case_rectangle hole = wall->hole;
    sketch_rectangle(mesh, min[0], hole.x0, min[1], max[1], min[2]);
    sketch_rectangle(mesh, hole.x1, max[0], min[1], max[1], min[2]);
    sketch_rectangle(mesh, hole.x0, hole.x1, min[1], hole.y0, min[2]);
    sketch_rectangle(mesh, hole.x0, hole.x1, hole.y1, max[1], min[2]);
    if (wall->glazed) {
        sketch_part(mesh, false, false);
        sketch_rectangle(mesh, hole.x0, hole.x1, hole.y0, hole.y1, min[2]);
    }
}

static void sketch_object(model_mesh *mesh, const case_object *object) {
    static const box_faces faces[] = {[SHAPE_BOX] = FACES_ALL,
                                      [SHAPE_WALL] = FACE_FRONT,
                                      [SHAPE_SIDE_WALL] = FACE_LEFT,
                                      [SHAPE_FLOOR] = FACE_TOP,
                                      [SHAPE_NO_TRIANGLES] = 0};
    sketch_lod(mesh, 0);
    sketch_part(mesh, !object->see_through, object->double_sided);
    if (is_set(object->hole))
        sketch_frame(mesh, object);
    else
        sketch_box(mesh, object->extent.min, object->extent.max, faces[object->shape]);

    case_rectangle coarse = object->coarse;
    if (is_set(coarse)) {
        sketch_lod(mesh, object->coarse_beyond);
        mesh->lods[1].error = object->coarse_error;
        sketch_part(mesh, true, false);
        sketch_rectangle(mesh, coarse.x0, coarse.x1, coarse.y0, coarse.y1, object->extent.min[2]);
    }
    for (int i = 0; i < 3 && object->errors[i] > 0; i++) {
        sketch_lod(mesh, 0);
        mesh->lods[i + 1] = (model_lod){.part_count = 1, .error = object->errors[i]};
    }
    sketch_clusters(mesh, 2);
    if (object->reversed)
        sketch_reverse(mesh->indices, mesh->index_count);
}

static viscull_mesh add_mesh(case_scene *set, const case_object *object) {
    model_mesh *mesh = model_add_mesh(&set->drawn);
    sketch_object(mesh, object);
    viscull_mesh_desc desc = stage_describe(mesh);
    viscull_mesh handle;
    REQUIRE(viscull_mesh_add(set->scene, &desc, &handle));
    stage_free_description(&desc);
    return handle;
}

/* ---- Objects -------------------------------------------------------------------------------- */

typedef struct placed_object {
    viscull_object_desc desc;
    viscull_box box;
    double transform[16];
    float rounded[16];
} placed_object;

static void set_bounds(placed_object *placed, const case_extent *bounds, const double shift[3]) {
    for (int axis = 0; axis < 3; axis++) {
        placed->box.min[axis] = (float)(bounds->min[axis] + shift[axis]);
        placed->box.max[axis] = (float)(bounds->max[axis] + shift[axis]);
    }
    placed->desc.box = &placed->box;
}

static void place_instance(placed_object *placed, const case_scene *set, uint32_t id) {
    const case_instance *instance = &set->instances[id];
    const case_object *object = instance->source;
    const double *at = instance->position, *scale = object->scale;
    mat4 shape = scale[0] != 0 ? scaling(scale[0], scale[1], scale[2]) : mat4_identity();
    shape.rows[0].z = object->shear;
    mat4_store(mat4_multiply(translation(at[0], at[1], at[2]), shape), placed->transform);
    memcpy(set->drawn.objects[id].transform, placed->transform, sizeof placed->transform);
    to_floats(placed->transform, placed->rounded);
    placed->desc = (viscull_object_desc){
        .mesh = instance->mesh,
        .transform = set->row->doubles ? NULL : placed->rounded,
        .transform64 = set->row->doubles ? placed->transform : NULL,
        .user = id,
        .layers = object->layers,
        .flags = object->flags,
        .padding = object->padding,
        .group = object->group,
        .section_set = instance->section_set,
    };
    if (object->bounds)
        set_bounds(placed, object->bounds, (double[3]){0});
}

/* 0 if the object needs none. */
static uint32_t add_section_set(const case_scene *set, const case_object *object) {
    double p[4];
    if (!place_plane(set->row, object->section, p))
        return 0;
    viscull_plane plane = {{p[0], p[1], p[2]}, p[3]};
    REQUIRE(viscull_scene_set_sections(set->scene, set->count + 1, &plane, 1));
    return set->count + 1;
}

static void add_copies(case_scene *set, const case_object *object) {
    viscull_mesh mesh = add_mesh(set, object);
    uint32_t section_set = add_section_set(set, object);
    case_grid grid = object->copies.columns ? object->copies : (case_grid){1, 1, 0, 0};
    for (uint32_t copy = 0; copy < grid.columns * grid.rows; copy++) {
        uint32_t column = copy % grid.columns, row = copy / grid.columns, id = set->count++;
        const double offset[3] = {column * grid.step_x, row * grid.step_y, 0};
        set->instances = grow_by_one(set->instances, id, sizeof *set->instances);
        case_instance *instance = &set->instances[id];
        model_add_object(&set->drawn)->mesh = set->drawn.mesh_count - 1;
        instance->source = object;
        instance->mesh = mesh;
        instance->section_set = section_set;
        for (int axis = 0; axis < 3; axis++)
            instance->position[axis] =
                set->row->origin[axis] + object->position[axis] + offset[axis];
        placed_object placed;
        place_instance(&placed, set, id);
        REQUIRE(viscull_object_add(set->scene, &placed.desc, &instance->handle));
    }
}

case_scene case_scene_enter(viscull_scene *scene, const hard_case *row, const case_object *box) {
    case_scene set = {.row = row, .scene = scene};
    for (int i = 0; i < CASE_MAX_OBJECTS && row->walls[i].shape != SHAPE_NONE; i++)
        add_copies(&set, &row->walls[i]);
    add_copies(&set, box);
    return set;
}

void case_scene_leave(case_scene *set) {
    for (uint32_t id = 0; id < set->count; id++) {
        /* The object may be gone already, and the mesh stays until its last one goes. */
        viscull_object_remove(set->scene, set->instances[id].handle);
        viscull_mesh_remove(set->scene, set->instances[id].mesh);
    }
    model_free(&set->drawn);
    free(set->instances);
}

case_scene case_scene_create(const hard_case *row, const case_object *box) {
    viscull_scene *scene;
    REQUIRE(viscull_scene_create(&(viscull_scene_desc){0}, &scene));
    return case_scene_enter(scene, row, box);
}

void case_scene_destroy(case_scene *set) {
    case_scene_leave(set);
    viscull_scene_destroy(set->scene);
}

static void change_instance(case_scene *set, uint32_t id) {
    case_instance *instance = &set->instances[id];
    placed_object placed;
    if (set->row->sequel == SEQUEL_MOVE) {
        for (int axis = 0; axis < 3; axis++)
            instance->position[axis] += set->row->motion[axis];
        place_instance(&placed, set, id);
        REQUIRE(set->row->doubles
                    ? viscull_object_move64(set->scene, instance->handle, placed.transform)
                    : viscull_object_move(set->scene, instance->handle, placed.rounded));
    } else if (set->row->sequel == SEQUEL_NEW_BOUNDS) {
        place_instance(&placed, set, id);
        set_bounds(&placed, &instance->source->extent, set->row->motion);
        REQUIRE(viscull_object_set_flags(set->scene, instance->handle, VISCULL_DEFORMS, true));
        REQUIRE(viscull_object_set_bounds(set->scene, instance->handle, &placed.box, NULL));
    } else if (set->row->sequel == SEQUEL_SET_FLAGS) {
        REQUIRE(viscull_object_set_flags(set->scene, instance->handle, set->row->new_flags, true));
    } else {
        REQUIRE(viscull_object_remove(set->scene, instance->handle));
    }
}

void case_scene_change(case_scene *set) {
    for (uint32_t id = 0; id < set->count; id++)
        if (set->instances[id].source->changes)
            change_instance(set, id);
}

/* ---- Cameras -------------------------------------------------------------------------------- */

static optics case_optics(const case_camera *described, double aspect, convention style) {
    const double *oblique = described->oblique;
    bool parallel = described->ortho_height > 0;
    double fov = described->fov > 0 ? described->fov : 60;
    double top = parallel ? described->ortho_height / 2 : tan(fov * PI / 360);
    double z_near = described->z_near ? *described->z_near : 0.1;
    double z_far = described->z_far > 0 ? described->z_far : 1000;
    case_rectangle sides = {-top * aspect, top * aspect, -top, top};
    case_rectangle given = described->near_rectangle;
    if (is_set(given))
        sides = (case_rectangle){given.x0 / z_near, given.x1 / z_near, given.y0 / z_near,
                                 given.y1 / z_near};
    return (optics){.left = sides.x0,
                    .right = sides.x1,
                    .bottom = sides.y0,
                    .top = sides.y1,
                    .z_near = z_near,
                    .z_far = style.infinite ? INFINITY : z_far,
                    .oblique = {oblique[0], oblique[1], oblique[2], oblique[3]},
                    .parallel = parallel,
                    .flip_y = style.flip_y,
                    .depth = style.depth};
}

void case_camera_set(host_camera *given, shot *camera, const hard_case *row,
                     const case_camera *described, convention style) {
    *camera = (shot){.width = described->width ? described->width : 1920,
                     .height = described->height ? described->height : 1080};
    optics glass = case_optics(described, (double)camera->width / camera->height, style);
    optics_project(&glass, camera);

    const double *eye = described->eye, *origin = row->origin;
    mat4 to_eye = translation(-eye[0] - origin[0], -eye[1] - origin[1], -eye[2] - origin[2]);
    mat4_store(mat4_multiply(rotation(0, described->looks_down ? PI / 2 : 0), to_eye),
               camera->view);
    camera->section_count = place_plane(row, described->section, camera->sections[0]);

    host_camera_set(given, camera, row->doubles);
    given->camera.jitter = described->jitter;
    given->camera.min_pixels = described->min_pixels;
    given->camera.lod_error = 1;
    given->camera.hidden_layers = described->hidden_layers;
    given->camera.depth_clamp = described->depth_clamp;
}
