/* Mesh data that is made apart from a scene, then added or swapped in. */
#include "ball.h"
#include "ledger.h"
#include "pool.h"

#define LOADS 8

static viscull_mesh_data *new_data(const viscull_allocator *allocator, viscull_mesh_desc desc) {
    viscull_mesh_data *data = NULL;
    assert_ok(viscull_mesh_data_create(allocator, &desc, &data));
    return data;
}

typedef struct loading {
    ball round;
    viscull_allocator allocator;
    viscull_mesh_data *data[LOADS];
    viscull_view *view;
    viscull_result result;
} loading;

/* The last task culls while the others load. */
static void load_or_cull(void *context, uint32_t index) {
    loading *work = context;
    viscull_prepared *made = NULL;
    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    if (index == LOADS)
        viscull_cull(work->view, &camera, &work->result);
    else if (viscull_prepare(&work->round.desc, &(viscull_prepare_desc){.max_lods = 3}, &made) ==
             VISCULL_OK)
        viscull_mesh_data_create(&work->allocator, &made->mesh, &work->data[index]);
    viscull_prepared_destroy(made);
}

static void meshes_load_on_other_threads_with_their_own_allocator(void **state) {
    (void)state;
    ledger books = {0};
    viscull_scene *scene = new_scene();
    add_wall(scene, add_mesh(scene, &cube), LOADS);
    loading work = {.round = ball_create(24, false),
                    .allocator = ledger_allocator(&books),
                    .view = new_view(scene, OCCLUDING)};
    pool *workers = pool_create(3);
    viscull_tasks tasks = pool_tasks(workers);
    tasks.run(tasks.context, load_or_cull, &work, LOADS + 1);
    assert_int_equal(work.result.count, 1);

    size_t requests = books.requests;
    for (uint32_t i = 0; i < LOADS; i++) {
        viscull_mesh mesh;
        assert_ok(viscull_mesh_add_data(scene, work.data[i], &mesh));
        add_object(scene, (viscull_object_desc){.mesh = mesh, .user = i},
                   translation(2.0 * i - 7, 0, -8));
    }
    assert_int_equal(books.requests, requests);
    assert_int_equal(cull(work.view, look_ahead()).count, LOADS + 1);
    viscull_view_destroy(work.view);
    viscull_scene_destroy(scene);
    assert_settled(&books);
    pool_destroy(workers);
    ball_free(&work.round);
}

static uint32_t kept_count(const viscull_scene *scene) {
    return cull_once(scene, OCCLUDING, look_ahead()).count;
}

static void a_new_surface_decides_what_is_hidden(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_mesh_desc glass = cube;
    glass.surface = VISCULL_SEE_THROUGH;
    viscull_mesh mesh = add_mesh(scene, &glass);
    viscull_object wall = add_wall(scene, mesh, 0);
    add_object(scene, (viscull_object_desc){.box = &behind_wall}, mat4_identity());
    assert_int_equal(kept_count(scene), 2);
    assert_ok(viscull_mesh_replace(scene, mesh, new_data(NULL, cube)));
    assert_int_equal(kept_count(scene), 1);

    viscull_object_desc fading = {
        .mesh = mesh, .transform = wall_transform, .flags = VISCULL_DEFORMS};
    assert_ok(viscull_object_change(scene, wall, &fading));
    assert_ok(viscull_mesh_replace(scene, mesh, new_data(NULL, glass)));
    assert_ok(viscull_mesh_replace(scene, mesh, new_data(NULL, cube)));
    assert_int_equal(kept_count(scene), 2);
    viscull_scene_destroy(scene);
}

static viscull_mesh_desc triangle(const float corners[9]) {
    return (viscull_mesh_desc){
        .positions = corners, .vertex_count = corners ? 3 : 0, .surface = VISCULL_SEE_THROUGH};
}

static void objects_take_the_new_bounds_unless_they_have_their_own(void **state) {
    (void)state;
    const float aside[9] = {900, 0, 0, 901, 0, 0, 900, 1, 0}, broken[9] = {NAN};
    const struct {
        viscull_mesh_desc mesh;
        uint32_t kept;
    } steps[] = {{triangle(aside), 0},       {cube, CRATES},       {triangle(NULL), 0},
                 {triangle(broken), CRATES}, {triangle(aside), 0}, {cube, CRATES}};

    viscull_scene *scene = new_scene();
    viscull_mesh mesh = add_mesh(scene, &cube);
    add_object(scene, (viscull_object_desc){.mesh = mesh, .box = &unit_box}, translation(0, 0, -5));
    add_crates(scene, mesh, 20);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_ok(viscull_mesh_replace(scene, mesh, new_data(NULL, steps[i].mesh)));
        assert_int_equal(cull_once(scene, FRUSTUM_ONLY, look_ahead()).count, 1 + steps[i].kept);
    }
    assert_status(viscull_mesh_remove(scene, mesh), VISCULL_ERROR_MESH_IN_USE);
    viscull_scene_destroy(scene);
}

static void data_that_is_refused_stays_the_callers(void **state) {
    (void)state;
    ledger books = {0};
    viscull_allocator allocator = ledger_allocator(&books);
    viscull_scene *scene = new_scene();
    viscull_mesh gone = add_mesh(scene, &cube);
    assert_ok(viscull_mesh_remove(scene, gone));
    viscull_mesh_data *data = new_data(&allocator, cube);
    assert_status(viscull_mesh_replace(scene, gone, data), VISCULL_ERROR_MESH_HANDLE);
    assert_status(viscull_mesh_add_data(scene, data, NULL), VISCULL_ERROR_NULL);
    viscull_scene_destroy(scene);
    assert_true(books.bytes_held > 0);
    viscull_mesh_data_destroy(data);
    assert_settled(&books);
}

static void each_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    ball round = ball_create(12, true);
    round.desc.keep_indices = true;
    viscull_status status = VISCULL_ERROR_MEMORY;
    for (size_t turn = 1; status == VISCULL_ERROR_MEMORY; turn++) {
        ledger books = {.refuse = turn};
        viscull_prepare_desc desc = {.max_lods = 2, .allocator = ledger_allocator(&books)};
        viscull_prepared *made = NULL;
        viscull_mesh_data *data = NULL;
        status = viscull_prepare(&round.desc, &desc, &made);
        if (status == VISCULL_OK)
            status = viscull_mesh_data_create(&desc.allocator, &made->mesh, &data);
        assert_int_equal(status == VISCULL_OK, books.requests < turn);
        viscull_mesh_data_destroy(data);
        viscull_prepared_destroy(made);
        assert_settled(&books);
    }
    ball_free(&round);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_load_on_other_threads_with_their_own_allocator),
        cmocka_unit_test(a_new_surface_decides_what_is_hidden),
        cmocka_unit_test(objects_take_the_new_bounds_unless_they_have_their_own),
        cmocka_unit_test(data_that_is_refused_stays_the_callers),
        cmocka_unit_test(each_allocation_of_a_load_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
