/* Calls that change one thing about an object, and what each kind of object does. */
#include "fixture.h"

#define WALL CRATES
#define EXTRA (CRATES + 1)

/* Crates behind a wall. */
typedef struct yard {
    viscull_scene *scene;
    viscull_mesh mesh;
    viscull_object wall;
    viscull_view *view;
} yard;

static int build_yard(void **state) {
    yard *y = *state = allocate(1, sizeof *y);
    y->scene = new_scene();
    y->mesh = add_mesh(y->scene, &cube);
    add_crates(y->scene, y->mesh, 20);
    y->wall = add_wall(y->scene, y->mesh, WALL);
    y->view = new_view(y->scene, OCCLUDING);
    return 0;
}

static int clear_yard(void **state) {
    yard *y = *state;
    viscull_view_destroy(y->view);
    viscull_scene_destroy(y->scene);
    free(y);
    return 0;
}

static uint32_t count_kept(const yard *y) {
    return cull(y->view, look_ahead()).count;
}

static bool is_kept(const yard *y, uint32_t user) {
    return is_listed(cull(y->view, look_ahead()), user);
}

static void each_edit_holds_at_once_and_leaves_the_rest(void **state) {
    const yard *y = *state;
    assert_ok(viscull_object_set_layers(y->scene, y->wall, 8));
    assert_ok(viscull_object_set_flags(y->scene, y->wall, VISCULL_GHOST, true));
    assert_int_equal(count_kept(y), CRATES + 1);
    assert_ok(viscull_object_set_flags(y->scene, y->wall, VISCULL_HIDDEN, true));
    assert_int_equal(count_kept(y), CRATES);
    assert_ok(viscull_object_set_flags(y->scene, y->wall, VISCULL_HIDDEN, false));
    assert_int_equal(count_kept(y), CRATES + 1);
    assert_ok(viscull_object_set_flags(y->scene, y->wall, VISCULL_GHOST, false));
    assert_int_equal(count_kept(y), 1);
    assert_true(is_kept(y, WALL));

    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    camera.hidden_layers = 8;
    assert_int_equal(cull_camera(y->view, camera).count, CRATES);
}

static void hidden_object_follows_moves_edits_and_its_mesh(void **state) {
    const yard *y = *state;
    viscull_mesh mesh = add_mesh(y->scene, &cube);
    viscull_object_desc desc = {.mesh = mesh, .user = EXTRA, .flags = VISCULL_HIDDEN};
    viscull_object crate = add_object(y->scene, desc, translation(100, 0, -5));
    float in_view[16];
    round_matrix(translation(0, 0, -5), in_view);
    assert_ok(viscull_object_move(y->scene, crate, in_view));
    assert_ok(viscull_object_set_group(y->scene, crate, 3));
    assert_ok(viscull_scene_rebuild(y->scene));

    viscull_mesh_desc one_side = cube;
    one_side.index_count = 6;
    viscull_mesh_data *data = NULL;
    assert_ok(viscull_mesh_data_create(NULL, &one_side, &data));
    assert_ok(viscull_mesh_replace(y->scene, mesh, data));
    assert_false(is_kept(y, EXTRA));
    assert_status(viscull_mesh_remove(y->scene, mesh), VISCULL_ERROR_MESH_IN_USE);

    assert_ok(viscull_object_set_flags(y->scene, crate, VISCULL_HIDDEN, false));
    assert_true(is_kept(y, EXTRA));
    assert_ok(viscull_object_set_flags(y->scene, crate, VISCULL_HIDDEN, true));
    assert_ok(viscull_object_remove(y->scene, crate));
    assert_ok(viscull_mesh_remove(y->scene, mesh));
}

static void bounds_can_be_given_and_taken_back(void **state) {
    const yard *y = *state;
    viscull_object_desc desc = {.mesh = y->mesh, .user = EXTRA};
    viscull_object crate = add_object(y->scene, desc, translation(0, 0, -15));
    assert_false(is_kept(y, EXTRA));
    assert_ok(viscull_object_set_bounds(y->scene, crate, NULL, &(viscull_sphere){.radius = 6}));
    assert_true(is_kept(y, EXTRA));
    assert_ok(viscull_object_set_bounds(y->scene, crate, NULL, NULL));
    assert_false(is_kept(y, EXTRA));
    assert_ok(
        viscull_object_set_bounds(y->scene, crate, &(viscull_box){{0, 0, 0}, {0, 0, 6}}, NULL));
    assert_true(is_kept(y, EXTRA));
}

/* The wall's front is at z = -9.75. */
static void padding_is_in_world_units_at_any_scale(void **state) {
    const yard *y = *state;
    for (int round = 0; round < 2; round++) {
        viscull_object_desc desc = {.box = round ? NULL : &unit_box,
                                    .sphere = round ? &unit_sphere : NULL,
                                    .user = EXTRA,
                                    .padding.world = 3};
        viscull_object probe = add_object(y->scene, desc, translation(0, 0, -20));
        const double halves[] = {0.01, 2, 0.3};
        for (size_t i = 0; i < COUNT_OF(halves); i++) {
            for (int reaches = 0; reaches < 2; reaches++) {
                double half = halves[i], z = -9.75 - 3 - half + (reaches ? 0.01 : -0.1);
                float transform[16];
                round_matrix(mat4_multiply(translation(0, 0, z), scaling(half, half, half)),
                             transform);
                assert_ok(viscull_object_move(y->scene, probe, transform));
                assert_int_equal(is_kept(y, EXTRA), reaches);
            }
        }
        assert_ok(viscull_object_set_padding(y->scene, probe, (viscull_padding){0}));
        assert_false(is_kept(y, EXTRA));
    }
}

static void one_call_moves_the_sections_of_all_their_objects(void **state) {
    const yard *y = *state;
    assert_ok(viscull_object_set_section_set(y->scene, y->wall, 5));
    assert_int_equal(count_kept(y), 1);
    viscull_plane keep_left = {{-2, 0, 0}, 0};
    assert_ok(viscull_scene_set_sections(y->scene, 5, &keep_left, 1));
    assert_int_equal(count_kept(y), 1 + CRATES / 2);
    keep_left.offset = -100;
    assert_ok(viscull_scene_set_sections(y->scene, 5, &keep_left, 1));
    assert_int_equal(count_kept(y), CRATES);
    assert_ok(viscull_scene_set_sections(y->scene, 5, NULL, 0));
    assert_int_equal(count_kept(y), 1);
}

/* The camera's planes and the wall's are too many to draw it with, so it must not occlude at all.
 */
static void most_sections_of_both_kinds_hide_nothing_wrongly(void **state) {
    const yard *y = *state;
    viscull_plane planes[VISCULL_MAX_SECTIONS];
    for (uint32_t i = 0; i < VISCULL_MAX_SECTIONS; i++)
        planes[i] = (viscull_plane){{0, 1, 0}, 100 + i};
    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    viscull_plane own[VISCULL_MAX_SECTIONS];
    memcpy(own, planes, sizeof own);
    own[VISCULL_MAX_SECTIONS - 1] = (viscull_plane){{-1, 0, 0}, 0};
    assert_ok(viscull_scene_set_sections(y->scene, 1, own, VISCULL_MAX_SECTIONS));
    assert_ok(viscull_object_set_section_set(y->scene, y->wall, 1));
    camera.sections = planes;
    for (; camera.section_count <= VISCULL_MAX_SECTIONS; camera.section_count++) {
        viscull_result result = cull_camera(y->view, camera);
        for (uint32_t id = 0; id < CRATES; id++)
            assert_true(id % 16 < 8 || is_listed(result, id));
    }
}

static uint32_t count_large(viscull_view *view) {
    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    camera.min_pixels = 4;
    return cull_camera(view, camera).count;
}

/* Each speck is a pixel across, and a unit is three pixels. */
static void group_is_as_large_as_what_it_holds_now(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_view *view = new_view(scene, FRUSTUM_ONLY);
    viscull_object_desc desc = {.sphere = &(viscull_sphere){.radius = 0.15f}, .group = 7};
    viscull_object specks[3];
    for (int i = 0; i < 3; i++)
        specks[i] = add_object(scene, desc, translation(0.1 * i, 0, -100));
    assert_int_equal(count_large(view), 0);

    float apart[16];
    round_matrix(translation(5, 0, -100), apart);
    assert_ok(viscull_object_move(scene, specks[1], apart));
    assert_int_equal(count_large(view), 3);
    assert_ok(viscull_object_set_flags(scene, specks[1], VISCULL_HIDDEN, true));
    assert_int_equal(count_large(view), 0);
    assert_ok(viscull_object_set_flags(scene, specks[1], VISCULL_HIDDEN, false));
    assert_ok(viscull_object_set_group(scene, specks[0], 8));
    assert_int_equal(count_large(view), 2);
    assert_ok(viscull_object_remove(scene, specks[1]));
    assert_int_equal(count_large(view), 0);
    viscull_view_destroy(view);
    viscull_scene_destroy(scene);
}

static void only_scenes_with_traits_pay_for_them(void **state) {
    const yard *y = *state;
    size_t plain = viscull_scene_get_stats(y->scene).object_bytes;
    assert_ok(viscull_object_set_flags(y->scene, y->wall, VISCULL_GHOST, true));
    assert_ok(viscull_object_set_layers(y->scene, y->wall, 6));
    assert_int_equal(viscull_scene_get_stats(y->scene).object_bytes, plain);
    assert_ok(viscull_object_set_group(y->scene, y->wall, 1));
    assert_in_range(viscull_scene_get_stats(y->scene).object_bytes, plain + 1, plain + 4096);
}

#define IN_YARD(test) cmocka_unit_test_setup_teardown(test, build_yard, clear_yard)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_YARD(each_edit_holds_at_once_and_leaves_the_rest),
        IN_YARD(hidden_object_follows_moves_edits_and_its_mesh),
        IN_YARD(bounds_can_be_given_and_taken_back),
        IN_YARD(padding_is_in_world_units_at_any_scale),
        IN_YARD(one_call_moves_the_sections_of_all_their_objects),
        IN_YARD(most_sections_of_both_kinds_hide_nothing_wrongly),
        cmocka_unit_test(group_is_as_large_as_what_it_holds_now),
        IN_YARD(only_scenes_with_traits_pay_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
