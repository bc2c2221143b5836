/* What a cull with clusters returns, and that nothing but the scene and the camera changes it. */
#include "ball.h"
#include "ledger.h"
#include "pool.h"

#define BALLS 5
#define BASE_VERTEX 1000

/* A row of balls that runs off the screen, each partly behind the one before. */
typedef struct row {
    ball round;
    viscull_prepared *made;
    viscull_scene *scene;
    ledger books;
} row;

static void fill_row(row *balls, double shift) {
    assert_ok(viscull_scene_create(&(viscull_scene_desc){ledger_allocator(&balls->books)},
                                   &balls->scene));
    viscull_mesh mesh = add_mesh(balls->scene, &balls->made->mesh);
    for (uint32_t i = 0; i < BALLS; i++)
        add_object(balls->scene, (viscull_object_desc){.mesh = mesh, .user = i},
                   translation(shift + 1.25 * i, 0, -3 - 0.25 * i));
}

static int make_row(void **state) {
    row *balls = *state = allocate(1, sizeof(row));
    balls->round = ball_create(96, false);
    balls->round.desc.keep_indices = true;
    balls->round.desc.base_vertex = BASE_VERTEX;
    balls->made = prepare(&balls->round.desc, (viscull_prepare_desc){.max_triangles = 16});
    fill_row(balls, 0);
    return 0;
}

static int free_row(void **state) {
    row *balls = *state;
    viscull_scene_destroy(balls->scene);
    assert_settled(&balls->books);
    viscull_prepared_destroy(balls->made);
    ball_free(&balls->round);
    free(balls);
    return 0;
}

static viscull_view *view_of(const row *balls, viscull_cluster_mode mode, viscull_tasks tasks) {
    viscull_view_desc desc = with_clusters(OCCLUDING, mode);
    desc.tasks = tasks;
    desc.order = VISCULL_ORDER_FRONT_TO_BACK;
    return new_view(balls->scene, desc);
}

static void ranges_are_merged_and_every_cluster_is_counted(void **state) {
    const row *balls = *state;
    const viscull_mesh_desc *mesh = &balls->made->mesh;
    viscull_view *whole = view_of(balls, VISCULL_CLUSTERS_OFF, (viscull_tasks){0});
    viscull_view *view = view_of(balls, VISCULL_CLUSTERS_RANGES, (viscull_tasks){0});
    viscull_result objects = cull(whole, look_ahead()), result = cull(view, look_ahead());
    assert_int_equal(objects.range_count, 0);

    viscull_cluster_counts counts = result.clusters;
    assert_true(counts.frustum && counts.facing_away && counts.occluded);
    assert_int_equal(counts.kept + counts.frustum + counts.facing_away + counts.occluded,
                     objects.count * mesh->cluster_count);
    assert_int_equal(result.count + result.culled.frustum + result.culled.occluded, BALLS);
    assert_in_range(result.range_count, 1, counts.kept / 2);
    for (uint32_t i = 0; i < result.range_count; i++) {
        viscull_range range = result.ranges[i];
        viscull_part part = mesh->parts[range.part];
        assert_in_range(range.first_index, part.first_index,
                        part.first_index + part.index_count - range.index_count);
        const viscull_range *last = &result.ranges[i ? i - 1 : 0];
        if (i && last->place == range.place && last->part == range.part)
            assert_true(last->first_index + last->index_count < range.first_index);
    }
    viscull_view_destroy(view);
    viscull_view_destroy(whole);
}

static void the_list_of_indices_is_the_ranges_end_to_end(void **state) {
    const row *balls = *state;
    viscull_view *by_range = view_of(balls, VISCULL_CLUSTERS_RANGES, (viscull_tasks){0});
    viscull_view *by_index = view_of(balls, VISCULL_CLUSTERS_INDICES, backward_tasks());
    viscull_result ranges = cull(by_range, look_ahead()), list = cull(by_index, look_ahead());
    assert_int_equal(list.range_count, ranges.range_count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < ranges.range_count; i++) {
        assert_int_equal(list.ranges[i].first_index, next);
        const uint32_t *source = balls->made->mesh.indices + ranges.ranges[i].first_index;
        for (uint32_t at = 0; at < ranges.ranges[i].index_count; at++)
            assert_int_equal(list.indices[next++], BASE_VERTEX + source[at]);
    }
    assert_true(next > 0 && list.index_count == next);

    viscull_mesh without = add_mesh(balls->scene, &cube);
    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    assert_status(viscull_cull(by_index, &camera, &list), VISCULL_ERROR_KEEP_INDICES);
    assert_ok(viscull_mesh_remove(balls->scene, without));
    assert_ok(viscull_cull(by_index, &camera, &list));
    viscull_view_destroy(by_index);
    viscull_view_destroy(by_range);
}

static void assert_same_ranges(viscull_result a, viscull_result b) {
    assert_same_result(a, b);
    assert_int_equal(a.range_count, b.range_count);
    assert_memory_equal(a.ranges, b.ranges, a.range_count * sizeof *a.ranges);
    assert_memory_equal(&a.clusters, &b.clusters, sizeof a.clusters);
}

static void threads_change_nothing_and_a_steady_frame_allocates_nothing(void **state) {
    row *balls = *state;
    pool *workers = pool_create(3);
    const viscull_tasks tasks[] = {backward_tasks(), pool_tasks(workers)};
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        viscull_view *alone = view_of(balls, VISCULL_CLUSTERS_INDICES, (viscull_tasks){0});
        viscull_view *view = view_of(balls, VISCULL_CLUSTERS_INDICES, tasks[i]);
        size_t requests = 0;
        for (int frame = 0; frame < 4; frame++) {
            requests = balls->books.requests;
            assert_same_ranges(cull(view, look_ahead()), cull(alone, look_ahead()));
        }
        assert_int_equal(balls->books.requests, requests);
        viscull_view_destroy(view);
        viscull_view_destroy(alone);
    }
    pool_destroy(workers);
}

static void far_from_the_origin_is_the_same_as_near(void **state) {
    row *balls = *state, distant = {.made = balls->made};
    fill_row(&distant, 1e7);
    viscull_view *here = view_of(balls, VISCULL_CLUSTERS_RANGES, (viscull_tasks){0});
    viscull_view *there = view_of(&distant, VISCULL_CLUSTERS_RANGES, (viscull_tasks){0});
    assert_same_ranges(cull(here, look_ahead()), cull(there, look(1e7, 0, 0, 0)));
    viscull_view_destroy(there);
    viscull_view_destroy(here);
    viscull_scene_destroy(distant.scene);
}

/* Floats are a sixteenth apart out there, and the eye is between two of them. A strip that shows by
 * a fifth of that is kept, and one that is as far out of sight is not. */
static void a_mesh_may_be_far_from_its_own_origin(void **state) {
    (void)state;
    const float x = 1e6f, corners[][3] = {{x + 2, x, -1},     {x + 3, x, -1}, {x + 2, x + 1, -1},
                                          {x - 9, x - 9, -5}, {x, x - 9, -5}, {x, x + 9, -5}};
    viscull_mesh_desc mesh = {.positions = corners,
                              .vertex_count = 6,
                              .surface = VISCULL_SEE_THROUGH,
                              .clusters = (viscull_cluster[]){{0, 3}, {3, 3}},
                              .cluster_count = 2};
    viscull_scene *scene = new_scene();
    add_object(scene, (viscull_object_desc){.mesh = add_mesh(scene, &mesh)}, mat4_identity());
    viscull_view_desc desc = with_clusters(FRUSTUM_ONLY, VISCULL_CLUSTERS_RANGES);
    double just_in_view = 1e6 + 2 - tan(PI / 6) * WIDTH / HEIGHT;
    while (next_path(&desc.simd)) {
        for (int shows = 0; shows < 2; shows++) {
            lens eye = look(just_in_view + (shows ? 0.0125 : -0.0125), x, 0, 0);
            assert_int_equal(cull_once(scene, desc, eye).clusters.kept, 1 + shows);
        }
    }
    viscull_scene_destroy(scene);
}

static void each_allocation_of_a_cull_may_fail(void **state) {
    row *balls = *state;
    lens eye = look_ahead();
    viscull_camera camera = stage_camera(&eye);
    viscull_status status = VISCULL_ERROR_MEMORY;
    for (size_t turn = 1; status == VISCULL_ERROR_MEMORY; turn++) {
        viscull_view *view =
            new_view(balls->scene, with_clusters(FRUSTUM_ONLY, VISCULL_CLUSTERS_INDICES));
        viscull_result result;
        balls->books.refuse = balls->books.requests + turn;
        status = viscull_cull(view, &camera, &result);
        assert_int_equal(status == VISCULL_OK, balls->books.requests < balls->books.refuse);
        balls->books.refuse = 0;
        assert_true(cull(view, eye).index_count > 0);
        viscull_view_destroy(view);
    }
}

static void a_mesh_without_clusters_is_drawn_whole(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_mesh mesh = add_mesh(scene, &cube);
    add_object(scene, (viscull_object_desc){.box = &unit_box}, translation(3, 0, -5));
    add_object(scene, (viscull_object_desc){.mesh = mesh, .user = 1}, translation(0, 0, -6));
    add_object(scene, (viscull_object_desc){.mesh = mesh, .user = 2}, translation(NAN, 0, 0));
    viscull_view *view = new_view(scene, with_clusters(OCCLUDING, VISCULL_CLUSTERS_RANGES));
    viscull_result result = cull(view, look_ahead());
    assert_int_equal(result.count, 3);
    assert_int_equal(result.range_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(result.user[result.ranges[i].place], i + 1);
        assert_int_equal(result.ranges[i].index_count, 36);
    }
    viscull_view_destroy(view);
    viscull_scene_destroy(scene);
}

static void clusters_must_fill_their_parts(void **state) {
    (void)state;
    const viscull_cluster bad[][2] = {{{0, 3}, {6, 3}}, {{3, 3}, {0, 3}}, {{0, 6}, {3, 3}},
                                      {{0, 0}, {0, 6}}, {{0, 2}, {2, 4}}, {{0, 3}, {3, 6}}};
    viscull_mesh_desc mesh = square(VISCULL_OPAQUE, VISCULL_FRONT_CCW);
    viscull_mesh_data *data;
    mesh.cluster_count = 2;
    for (size_t i = 0; i <= COUNT_OF(bad); i++) {
        mesh.clusters = i < COUNT_OF(bad) ? bad[i] : NULL;
        assert_status(viscull_mesh_data_create(NULL, &mesh, &data), VISCULL_ERROR_CLUSTERS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_merged_and_every_cluster_is_counted),
        cmocka_unit_test(the_list_of_indices_is_the_ranges_end_to_end),
        cmocka_unit_test(threads_change_nothing_and_a_steady_frame_allocates_nothing),
        cmocka_unit_test(far_from_the_origin_is_the_same_as_near),
        cmocka_unit_test(a_mesh_may_be_far_from_its_own_origin),
        cmocka_unit_test(each_allocation_of_a_cull_may_fail),
        cmocka_unit_test(a_mesh_without_clusters_is_drawn_whole),
        cmocka_unit_test(clusters_must_fill_their_parts),
    };
    return cmocka_run_group_tests(tests, make_row, free_row);
}
