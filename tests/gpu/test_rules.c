/* Holds the GLSL rules to the C ones: planes, layers, sections, sizes, distances and LODs, on
 * seeded crowds through seeded cameras. The two may differ only where floats leave a doubt. */
#include "rig.h"

#include <string.h>

#define OBJECTS 4000
#define MESHES 4
#define GROUPS 300
#define SECTION_SETS 3
#define CAMERAS 24
#define REACH 60

typedef struct crowd {
    uint64_t luck;
    vec4 origin;
    viscull_scene *scene;
    viscull_mesh meshes[MESHES];
    viscull_object objects[OBJECTS];
} crowd;

typedef struct score {
    uint64_t kept, small, coarse; /* by the CPU */
    uint64_t extra, other_lod;
} score;

static viscull_plane any_plane(crowd *c) {
    vec4 normal = vec4_unit(scatter(&c->luck, 1));
    return (viscull_plane){{normal.x, normal.y, normal.z},
                           random_between(&c->luck, 0, REACH) - vec4_dot(normal, c->origin)};
}

static void add_meshes(crowd *c) {
    for (uint32_t i = 0; i < MESHES; i++) {
        float error = i % 2 ? 0.02f : 0;
        const viscull_part part = {0, cube.index_count, VISCULL_OPAQUE, VISCULL_FRONT_CCW, 0};
        const viscull_lod lods[] = {
            {0, 1, 0, 0}, {0, 1, 15, error}, {0, 1, 30, 2 * error}, {0, 1, 50, 5 * error}};
        viscull_mesh_desc desc = cube;
        desc.parts = &part;
        desc.part_count = 1;
        desc.lods = lods;
        desc.lod_count = i + 1;
        desc.min_distance = i == 2 ? 20 : 0;
        desc.max_distance = i == 2 ? 55 : 0;
        c->meshes[i] = add_mesh(c->scene, &desc);
    }
}

static void add_any_object(crowd *c, uint32_t user, vec4 position) {
    static const uint32_t flags[] = {VISCULL_HIDDEN, VISCULL_GHOST, VISCULL_PINNED,
                                     VISCULL_STAND_IN, VISCULL_THROUGH_WALLS};
    static const viscull_box unusable = {{NAN, 0, 0}, {1, 1, 1}},
                             off_center = {{3, 4, 5}, {4, 6, 8}};
    uint64_t *luck = &c->luck;
    viscull_object_desc desc = {.user = user};
    double kind = random_unit(luck), size = magnitude(luck, 0.02, 2);
    desc.mesh = kind < 0.05 ? (viscull_mesh){0} : c->meshes[pick(luck, 0, MESHES - 1)];
    desc.sphere = kind < 0.3 ? &unit_sphere : NULL;
    desc.box = kind > 0.998 ? &unusable : kind > 0.9 ? &off_center : NULL;
    desc.layers = pick(luck, 1, 7);
    desc.flags = chance(luck, 0.1) ? flags[pick(luck, 0, COUNT_OF(flags) - 1)] : 0;
    desc.padding.world = chance(luck, 0.1) ? 0.5f : 0;
    desc.padding.pixels = chance(luck, 0.1) ? (float)magnitude(luck, 0.1, 50) : 0;
    desc.group = user < 2 * GROUPS ? user / 2 + 1 : 0;
    desc.section_set = chance(luck, 0.2) ? pick(luck, 1, SECTION_SETS + 1) : 0;
    mat4 shape = mat4_multiply(scaling(size, size, size), any_transform(luck, 0.3));
    position = vec4_add(position, c->origin);
    c->objects[user] = add_object(
        c->scene, desc, mat4_multiply(translation(position.x, position.y, position.z), shape));
}

static void stir(crowd *c) {
    uint32_t count = pick(&c->luck, 0, 3);
    viscull_plane planes[3];
    for (uint32_t i = 0; i < count; i++)
        planes[i] = any_plane(c);
    assert_ok(viscull_scene_set_sections(c->scene, pick(&c->luck, 1, SECTION_SETS), planes, count));
    for (int i = 0; i < 30; i++) {
        uint32_t user = pick(&c->luck, 0, OBJECTS - 1);
        assert_ok(viscull_object_remove(c->scene, c->objects[user]));
        add_any_object(c, user, scatter(&c->luck, REACH));
    }
}

static void aim(crowd *c, viscull_depth depth, shot *aimed, host_camera *given) {
    uint64_t *luck = &c->luck;
    optics glass = {.z_near = 0.5, .z_far = 70, .depth = depth};
    glass.parallel = chance(luck, 0.25);
    glass.flip_y = chance(luck, 0.5);
    glass.z_far = !glass.parallel && chance(luck, 0.3) ? INFINITY : glass.z_far;
    double *sides[] = {&glass.left, &glass.right, &glass.bottom, &glass.top};
    for (int i = 0; i < 4; i++)
        *sides[i] = random_between(luck, 0.3, 1.5) * (i % 2 ? 1 : -1) * (glass.parallel ? 30 : 1);
    *aimed = (shot){.width = 500, .height = 300};
    optics_project(&glass, aimed);
    if (chance(luck, 0.3)) /* as for a phone that is held on its side */
        mat4_store(mat4_multiply(rotation(2, PI / 2), mat4_load(aimed->projection)),
                   aimed->projection);

    vec4 eye = vec4_add(c->origin, scatter(luck, 20));
    mat4 turn = rotation(1, random_between(luck, 0, 2 * PI));
    turn = mat4_multiply(rotation(0, random_between(luck, -1, 1)), turn);
    mat4_store(mat4_multiply(turn, translation(-eye.x, -eye.y, -eye.z)), aimed->view);
    host_camera_set(given, aimed, true);

    viscull_camera *camera = &given->camera;
    given->sections[0] = any_plane(c);
    camera->sections = given->sections;
    camera->section_count = chance(luck, 0.3);
    camera->jitter = chance(luck, 0.3) ? 5 : 0;
    camera->min_pixels = chance(luck, 0.6) ? (float)magnitude(luck, 1, 20) : 0;
    camera->min_distance = chance(luck, 0.2) ? 10 : 0;
    camera->max_distance = chance(luck, 0.2) ? 45 : 0;
    camera->lod_error = (float)magnitude(luck, 0.05, 2);
    camera->lod_bias = (float)random_between(luck, -1, 1);
    camera->hidden_layers = pick(luck, 0, 3);
    camera->depth_clamp = chance(luck, 0.2);
}

static void compare_lists(viscull_result due, viscull_gpu_result found, score *sum) {
    uint8_t *lods = rig_lods(found, OBJECTS);
    for (uint32_t i = 0; i < due.count; i++) {
        if (!lods[due.user[i]])
            fail_msg("the CPU keeps object %u, and the GPU does not", due.user[i]);
        sum->coarse += due.lod[i] > 0;
        sum->other_lod += lods[due.user[i]] != due.lod[i] + 1;
    }
    free(lods);
    assert_int_equal(found.unbounded, due.unbounded);
    assert_int_equal(found.culled.occluded, 0);
    assert_true(found.culled.frustum <= due.culled.frustum);
    sum->kept += due.count;
    sum->small += due.culled.too_small;
    sum->extra += found.count - due.count + due.culled.frustum - found.culled.frustum;
}

static void try_camera(crowd *c, viscull_gpu *gpu, score *sum) {
    viscull_gpu_view_desc desc =
        rig_view_desc(VISCULL_GPU_OCCLUSION_OFF, (viscull_depth)pick(&c->luck, 1, 4));
    desc.view.lod = (viscull_lod_mode)pick(&c->luck, VISCULL_LOD_FINEST, VISCULL_LOD_ERROR);
    desc.view.occlusion = VISCULL_OCCLUSION_OFF;
    viscull_view *on_cpu = new_view(c->scene, desc.view);
    viscull_gpu_view *on_gpu = rig_view(gpu, desc);
    shot aimed[2];
    host_camera given[2];
    for (int i = 0; i < 2; i++)
        aim(c, desc.view.depth, &aimed[i], &given[i]);

    const viscull_camera *left = &given[0].camera, *right = &given[1].camera;
    viscull_result due;
    viscull_gpu_draws list;
    assert_ok(viscull_gpu_update(gpu, gfx_commands(device)));
    if (chance(&c->luck, 0.25)) {
        assert_ok(viscull_cull_stereo(on_cpu, left, right, &due));
        assert_ok(viscull_gpu_cull_stereo(on_gpu, gfx_commands(device), left, right, NULL, &list));
    } else {
        assert_ok(viscull_cull(on_cpu, left, &due));
        assert_ok(viscull_gpu_cull(on_gpu, gfx_commands(device), left, NULL, &list));
    }
    compare_lists(due, rig_read(on_gpu), sum);
    viscull_gpu_view_destroy(on_gpu);
    viscull_view_destroy(on_cpu);
}

static void try_crowd(uint64_t seed, double distance, rig_kind kind) {
    crowd *c = allocate(1, sizeof *c);
    *c = (crowd){
        .luck = seed, .origin = {distance, -distance / 3, distance / 7, 0}, .scene = new_scene()};
    add_meshes(c);
    vec4 position = {0};
    for (uint32_t user = 0; user < OBJECTS; user++) {
        position = user % 2 ? vec4_add(position, scatter(&c->luck, 1)) : scatter(&c->luck, REACH);
        add_any_object(c, user, position);
    }
    viscull_gpu *gpu;
    viscull_gpu_desc desc = rig_desc(kind);
    assert_done(gfx_create_culler(device, c->scene, &desc, &gpu, &why));
    score sum = {0};
    for (int i = 0; i < CAMERAS; i++) {
        stir(c);
        try_camera(c, gpu, &sum);
    }
    viscull_gpu_destroy(gpu);
    viscull_scene_destroy(c->scene);
    free(c);
    print_message("%llu kept, %llu small, %llu coarse; %llu differ, and %llu LODs\n",
                  (unsigned long long)sum.kept, (unsigned long long)sum.small,
                  (unsigned long long)sum.coarse, (unsigned long long)sum.extra,
                  (unsigned long long)sum.other_lod);
    assert_true(sum.kept > 4000 && sum.small > 1000 && sum.coarse > 300);
    assert_true(sum.extra <= 3 && sum.other_lod <= 1);
}

static void at_the_origin(void **state) {
    (void)state;
    try_crowd(1, 0, RIG_PHONE);
}

static void ten_million_units_away(void **state) {
    (void)state;
    try_crowd(2, 1e7, RIG_DESKTOP);
}

/* ---- Blocks that are copied whole ----------------------------------------------------------- */

/* A street of herds, each of one mesh and one size. */
static void add_herds(crowd *c) {
    const uint32_t herd = 250;
    for (uint32_t user = 0; user < OBJECTS; user++) {
        uint32_t number = user / herd;
        double size = number % 3 ? 0.2 : 0.05;
        vec4 at = vec4_add(scatter(&c->luck, 1), (vec4){0, 0, -4.0 * number, 0});
        add_object(c->scene,
                   (viscull_object_desc){.mesh = c->meshes[number % MESHES], .user = user},
                   mat4_multiply(translation(at.x, at.y, at.z), scaling(size, size, size)));
    }
    assert_ok(viscull_scene_rebuild(c->scene));
}

/* The eye sways along the street, so each herd crosses every threshold, and in both directions. */
static void herds_get_the_verdicts_of_their_members(void **state) {
    (void)state;
    const uint32_t frames = 60;
    crowd *c = allocate(1, sizeof *c);
    *c = (crowd){.luck = 3, .scene = new_scene()};
    add_meshes(c);
    add_herds(c);
    viscull_gpu *gpu;
    /* With more threads, so few blocks would all be opened. */
    const viscull_gpu_limits narrow = {UINT32_MAX, UINT32_MAX, UINT32_MAX,
                                       UINT32_MAX, true,       baseline.threads};
    viscull_gpu_desc desc = {.frames_in_flight = 2, .limits = &narrow};
    assert_done(gfx_create_culler(device, c->scene, &desc, &gpu, &why));
    viscull_gpu_view_desc both = rig_view_desc(VISCULL_GPU_OCCLUSION_OFF, STAGE_DEPTH);
    both.view.lod = VISCULL_LOD_DISTANCE;
    both.view.lod_hysteresis = 0.2f;
    both.view.occlusion = VISCULL_OCCLUSION_OFF;
    viscull_view *on_cpu = new_view(c->scene, both.view);
    viscull_gpu_view *on_gpu = rig_view(gpu, both);

    score sum = {0};
    uint64_t looked_at = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        double z = 15 + 11 * sin(0.25 * frame);
        model_view street = {{0, 0, z}, {0, 0, -100}, {0, 1, 0}, 60, 0.1, 200, false};
        lens eye = lens_from_view(&street, WIDTH, HEIGHT);
        viscull_camera camera = stage_camera(&eye);
        camera.min_pixels = frame < frames / 2 ? 0 : 1.5f;
        camera.max_distance = frame < frames / 2 ? 0 : 70;
        viscull_result due;
        viscull_gpu_draws list;
        assert_ok(viscull_cull(on_cpu, &camera, &due));
        assert_ok(viscull_gpu_update(gpu, gfx_commands(device)));
        assert_ok(viscull_gpu_cull(on_gpu, gfx_commands(device), &camera, NULL, &list));
        viscull_gpu_result found = rig_read(on_gpu);
        compare_lists(due, found, &sum);
        looked_at += rig_bytes(found, "objects");
    }
    viscull_gpu_view_destroy(on_gpu);
    viscull_view_destroy(on_cpu);
    viscull_gpu_destroy(gpu);
    viscull_scene_destroy(c->scene);
    free(c);
    assert_true(sum.kept > 100000 && sum.small > 10000 && sum.coarse > 10000);
    assert_true(sum.extra <= frames * OBJECTS / 10000 && sum.other_lod <= 1);
    /* A look at an object reads over 100 bytes, and many have had none. */
    assert_in_range(looked_at / frames / OBJECTS, 1, 70);
}

/* ---- Size ----------------------------------------------------------------------------------- */

/* Its objects take more bytes than one binding holds, and three layers of their texture. A thin
 * view along the diagonal meets some from every layer. */
static void a_scene_past_one_binding(void **state) {
    (void)state;
    const uint32_t side = 1050, count = side * side;
    viscull_scene *scene = new_scene();
    viscull_box *boxes = allocate(count, sizeof *boxes);
    viscull_object_desc *descs = allocate(count, sizeof *descs);
    viscull_object *objects = allocate(count, sizeof *objects);
    for (uint32_t user = 0; user < count; user++) {
        uint32_t row = user / side;
        boxes[user] = box_around((vec4){user % side, 0, row, 1}, 0.25);
        descs[user] = (viscull_object_desc){.box = &boxes[user], .user = user};
    }
    assert_ok(viscull_objects_add(scene, descs, count, objects));
    free(objects);
    free(descs);
    free(boxes);

    model_view diagonal = {{-1, 0, -1}, {1, 0, 1}, {0, 1, 0}, 1, 0, 2000, true};
    lens eye = lens_from_view(&diagonal, WIDTH, HEIGHT);
    viscull_camera camera = stage_camera(&eye);
    viscull_gpu *gpu;
    viscull_gpu_desc desc = rig_desc(RIG_PHONE);
    assert_done(gfx_create_culler(device, scene, &desc, &gpu, &why));
    viscull_gpu_view *view = rig_view(gpu, rig_view_desc(VISCULL_GPU_OCCLUSION_OFF, STAGE_DEPTH));
    viscull_gpu_draws list;
    assert_ok(viscull_gpu_update(gpu, gfx_commands(device)));
    assert_ok(viscull_gpu_cull(view, gfx_commands(device), &camera, NULL, &list));
    viscull_gpu_result result = rig_read(view);
    assert_true(viscull_gpu_get_stats(gpu).device_bytes > baseline.binding_bytes);

    uint8_t *kept = rig_lods(result, count);
    for (uint32_t user = 0; user < count; user++)
        assert_int_equal(kept[user], abs((int)(user % side) - (int)(user / side)) <= 1);
    free(kept);
    viscull_gpu_view_destroy(view);
    viscull_gpu_destroy(gpu);
    viscull_scene_destroy(scene);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_the_origin),
        cmocka_unit_test(ten_million_units_away),
        cmocka_unit_test(herds_get_the_verdicts_of_their_members),
        cmocka_unit_test(a_scene_past_one_binding),
    };
    return RIG_RUN(tests, count, arguments);
}
