/* What an engine asks of a frame: two eyes, cascades, what has changed, and no care for where the
 * origin is. */
#include "town.h"

/* ---- Two eyes ------------------------------------------------------------------------------- */

static void without_occlusion_stereo_is_the_union_of_the_eyes(void **state) {
    const town *city = *state;
    viscull_view *view = new_view(city->scene, FRUSTUM_ONLY);
    for (uint32_t i = 0; i < 8; i++) {
        lens eyes[2] = {town_lens(city, i, 8), town_lens(city, i / 2 * 2, 8)};
        eyes[1].view[12 + i % 3] += i < 4 ? -3 : 3;
        bool left[TOWN_OBJECTS], right[TOWN_OBJECTS], both[TOWN_OBJECTS];
        viscull_result result = cull(view, eyes[0]);
        mark_listed(result.user, result.count, left, TOWN_OBJECTS);
        result = cull(view, eyes[1]);
        mark_listed(result.user, result.count, right, TOWN_OBJECTS);
        result = cull_stereo(view, stage_camera(&eyes[0]), stage_camera(&eyes[1]));
        mark_listed(result.user, result.count, both, TOWN_OBJECTS);
        assert_memory_not_equal(left, right, sizeof left);
        for (uint32_t id = 0; id < TOWN_OBJECTS; id++)
            assert_int_equal(both[id], left[id] || right[id]);
        assert_int_equal(result.culled.frustum, TOWN_OBJECTS - result.count);
    }
    viscull_view_destroy(view);
}

/* The wall's coarse LOD has no front, so what is behind it tells which LOD occludes. */
static void eye_that_wants_more_decides_for_both(void **state) {
    (void)state;
    const viscull_part parts[] = {{0, 36, VISCULL_OPAQUE, VISCULL_FRONT_CCW, 0},
                                  {0, 30, VISCULL_OPAQUE, VISCULL_FRONT_CCW, 0}};
    const viscull_lod lods[] = {{0, 1, 0, 0}, {1, 1, 12, 0}};
    viscull_mesh_desc wall = cube;
    wall.parts = parts;
    wall.lods = lods;
    wall.part_count = wall.lod_count = 2;
    viscull_scene *scene = new_scene();
    add_wall(scene, add_mesh(scene, &wall), 0);
    add_object(scene, (viscull_object_desc){.box = &behind_wall, .user = 1}, mat4_identity());
    viscull_view_desc desc = OCCLUDING;
    desc.lod = VISCULL_LOD_DISTANCE;
    viscull_view *view = new_view(scene, desc);

    lens lenses[2] = {look_ahead(), look(0, 0, 4, 0)};
    viscull_camera eyes[2] = {stage_camera(&lenses[0]), stage_camera(&lenses[1])};
    assert_int_equal(cull_camera(view, eyes[1]).count, 2);
    eyes[1].max_distance = 1;
    for (int first = 0; first < 2; first++) {
        viscull_result result = cull_stereo(view, eyes[first], eyes[!first]);
        assert_int_equal(result.count, 1);
        assert_int_equal(result.user[0], 0);
        assert_int_equal(result.lod[0], 0);
    }
    viscull_view_destroy(view);
    viscull_scene_destroy(scene);
}

static void wall_that_one_eye_shows_hides_nothing_from_the_other(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_mesh mesh = add_mesh(scene, &cube);
    add_crates(scene, mesh, 20);
    assert_ok(viscull_object_set_layers(scene, add_wall(scene, mesh, CRATES), 8));
    viscull_view *view = new_view(scene, OCCLUDING), *plain = new_view(scene, FRUSTUM_ONLY);
    lens eye = look_ahead();
    viscull_camera eyes[2] = {stage_camera(&eye), stage_camera(&eye)};
    assert_int_equal(cull_stereo(view, eyes[0], eyes[1]).count, 1);
    eyes[1].hidden_layers = 8;
    assert_int_equal(cull_stereo(view, eyes[0], eyes[1]).count, CRATES + 1);
    assert_int_equal(cull_stereo(view, eyes[1], eyes[0]).count, CRATES + 1);
    assert_int_equal(cull_stereo(plain, eyes[1], eyes[0]).count, CRATES + 1);
    viscull_view_destroy(plain);
    viscull_view_destroy(view);
    viscull_scene_destroy(scene);
}

/* ---- Depth clamp ---------------------------------------------------------------------------- */

static void frustum_and_buffer_keep_what_is_clamped(void **state) {
    (void)state;
    model_view sun = {
        .target = {0, 0, -1}, .up = {0, 1, 0}, .fov = 20, .z_far = 100, .ortho = true};
    lens eye = lens_from_view(&sun, WIDTH, HEIGHT);
    viscull_camera camera = stage_camera(&eye);
    viscull_occluder *wall = NULL;
    assert_ok(viscull_occluder_create(NULL, &cube, 0, &wall));
    viscull_buffer *buffer = new_buffer(buffer_like(OCCLUDING));
    const viscull_box boxes[] = {box_around((vec4){0, 0, 50, 1}, 1), behind_wall};

    for (int clamps = 0; clamps < 2; clamps++) {
        camera.depth_clamp = clamps;
        viscull_frustum frustum;
        assert_ok(viscull_frustum_from_camera(&camera, STAGE_DEPTH, &frustum));
        assert_int_equal(viscull_frustum_test_box(&frustum, boxes[0]),
                         clamps ? VISCULL_INSIDE : VISCULL_OUTSIDE);
        assert_ok(viscull_buffer_begin(buffer, &camera));
        assert_ok(viscull_buffer_draw(buffer, wall, wall_transform));
        assert_ok(viscull_buffer_end(buffer));
        bool visible[2];
        viscull_buffer_test_boxes(buffer, boxes, 2, visible);
        assert_int_equal(viscull_buffer_test(buffer, boxes[0], NULL), clamps);
        assert_int_equal(visible[0], clamps);
        assert_false(visible[1]);
    }
    viscull_buffer_destroy(buffer);
    viscull_occluder_destroy(wall);
}

/* ---- Changes -------------------------------------------------------------------------------- */

#define NOBODY UINT32_MAX

static void assert_changes(viscull_view *view, lens eye, uint32_t appeared, uint32_t vanished) {
    viscull_result result = cull(view, eye);
    assert_int_equal(result.appeared_count, appeared != NOBODY);
    assert_int_equal(result.vanished_count, vanished != NOBODY);
    assert_int_equal(result.appeared_count ? result.appeared[0] : NOBODY, appeared);
    assert_int_equal(result.vanished_count ? result.vanished[0] : NOBODY, vanished);
}

static void changes_tell_objects_that_share_an_index_apart(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_view_desc desc = FRUSTUM_ONLY;
    desc.track_changes = true;
    viscull_view *view = new_view(scene, desc);
    viscull_object_desc box = {.box = &behind_wall, .user = 7};
    assert_changes(view, look_ahead(), NOBODY, NOBODY);
    viscull_object first = add_object(scene, box, mat4_identity());
    assert_changes(view, look_ahead(), 7, NOBODY);
    assert_ok(viscull_scene_rebuild(scene));
    assert_changes(view, look_ahead(), NOBODY, NOBODY);
    assert_changes(view, look(0, 0, 0, PI), NOBODY, 7);
    assert_changes(view, look_ahead(), 7, NOBODY);

    assert_ok(viscull_object_remove(scene, first));
    viscull_object second = add_object(scene, box, mat4_identity());
    assert_int_equal(second.index, first.index);
    assert_changes(view, look_ahead(), 7, 7);
    box.user = 8;
    assert_ok(viscull_object_change(scene, second, &box));
    assert_changes(view, look_ahead(), 8, 7);

    assert_ok(viscull_object_remove(scene, second));
    assert_int_not_equal(viscull_cull(view, &(viscull_camera){0}, &(viscull_result){0}),
                         VISCULL_OK);
    assert_changes(view, look_ahead(), NOBODY, 8);
    viscull_view_destroy(view);
    viscull_scene_destroy(scene);
}

/* ---- Far from the origin -------------------------------------------------------------------- */

/* One scene in two places, and a view of each. */
typedef struct twins {
    town *towns[2];
    viscull_view *views[2];
} twins;

/* In a branch of the tree that is occluded, no other reason is looked for. */
static void assert_same_explanations(const twins *pair, uint32_t step) {
    for (uint32_t id = 0; id < TOWN_OBJECTS; id += step) {
        viscull_explanation found[2];
        for (int i = 0; i < 2; i++)
            assert_ok(viscull_explain(pair->views[i], pair->towns[i]->objects[id], &found[i]));
        assert_int_equal(found[0].lod, found[1].lod);
        if ((found[0].reason == VISCULL_DROPPED_OCCLUDED) !=
            (found[1].reason == VISCULL_DROPPED_OCCLUDED))
            continue;
        assert_int_equal(found[0].reason, found[1].reason);
        assert_float_equal(found[0].value, found[1].value, 1e-4);
    }
}

static void compare_places(twins *pair, viscull_view_desc desc) {
    for (int i = 0; i < 2; i++)
        pair->views[i] = new_view(pair->towns[i]->scene, desc);
    for (uint32_t frame = 0; frame < 6; frame++) {
        viscull_result results[2];
        bool kept[2][TOWN_OBJECTS];
        for (int i = 0; i < 2; i++) {
            results[i] = town_cull_in_full(pair->towns[i], pair->views[i], frame, 6);
            mark_listed(results[i].user, results[i].count, kept[i], TOWN_OBJECTS);
        }
        assert_true(results[0].culled.too_small > 0);
        assert_int_equal(results[0].culled.occluded > 0, results[0].occlusion_ran);
        assert_memory_equal(kept[0], kept[1], sizeof kept[0]);
        assert_int_equal(results[0].batch_count, results[1].batch_count);
        assert_int_equal(results[0].range_count, results[1].range_count);
        assert_same_explanations(pair, results[0].occlusion_ran ? 61 : 1);
    }
    for (int i = 0; i < 2; i++)
        viscull_view_destroy(pair->views[i]);
}

static void every_feature_gives_the_same_answers_far_from_the_origin(void **state) {
    (void)state;
    const char *const names[] = {"city", "plant"};
    const vec4 origins[] = {{0, 0, 0, 0}, {1e7, -1e7, 1e7, 0}};
    for (size_t scene = 0; scene < COUNT_OF(names); scene++) {
        twins pair;
        for (int i = 0; i < 2; i++) {
            pair.towns[i] = town_create_at(names[scene], (viscull_allocator){0}, origins[i]);
            town_use_every_feature(pair.towns[i]);
        }
        viscull_view_desc desc = EVERY_FEATURE;
        for (desc.samples = 0; desc.samples < 2; desc.samples++)
            compare_places(&pair, desc);
        desc.occlusion = VISCULL_OCCLUSION_OFF;
        compare_places(&pair, desc);
        for (int i = 0; i < 2; i++)
            town_destroy(pair.towns[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_occlusion_stereo_is_the_union_of_the_eyes),
        cmocka_unit_test(eye_that_wants_more_decides_for_both),
        cmocka_unit_test(wall_that_one_eye_shows_hides_nothing_from_the_other),
        cmocka_unit_test(frustum_and_buffer_keep_what_is_clamped),
        cmocka_unit_test(changes_tell_objects_that_share_an_index_apart),
        cmocka_unit_test(every_feature_gives_the_same_answers_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, set_up_city, tear_down_town);
}
