/* Clusters are culled by planes, cones and depth, and what is left is compacted without a loss. */
#include "ball.h"
#include "refine.h"
#include "rig.h"
#include "sketch.h"

/* A ball of radius 1, in clusters of up to 124 triangles. */
static model ball_model(uint32_t rings, bool double_sided) {
    ball made = ball_create(rings, false);
    model source = made.holder;
    made.holder = (model){0};
    ball_free(&made);
    for (uint32_t i = 0; i < source.meshes[0].part_count; i++)
        source.meshes[0].parts[i].double_sided = double_sided;
    assert_done(refine_model(&source, false, NULL, &why));
    return source;
}

static lens look_down_z(double distance, bool ortho) {
    model_view view = {{0, 0, distance}, {0, 0, -100}, {0, 1, 0}, ortho ? 8 : 60, 0.01, 100, ortho};
    return lens_from_view(&view, WIDTH, HEIGHT);
}

static viscull_cluster_counts on_cpu(const rig *set, lens eye) {
    return cull_once(set->staged.scene, with_clusters(FRUSTUM_ONLY, VISCULL_CLUSTERS_RANGES), eye)
        .clusters;
}

/* Turned, mirrored, stretched and sheared; from afar, from very close, and with parallel rays. */
static void cones_agree_with_the_cpu_and_lose_nothing(void **state) {
    (void)state;
    model source = ball_model(48, false);
    add_instance(&source, 0, mat4_identity());
    uint64_t luck = 3;
    for (int i = 0; i < 12; i++)
        add_instance(
            &source, 0,
            mat4_multiply(translation(i % 4 * 4 - 6, i % 3 * 3 - 3, -8), any_transform(&luck, 0)));
    rig *set = rig_create(&source, false, ID_CANVAS);
    rig_connect(set, rig_desc(RIG_PHONE), VISCULL_GPU_OCCLUSION_OFF);
    const lens eyes[] = {look_down_z(9, false), look_down_z(1.05, false), look_down_z(9, true)};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        viscull_cluster_counts found = rig_checked_frame(set, eyes[i]).clusters,
                               due = on_cpu(set, eyes[i]);
        assert_true(due.facing_away > due.kept / 4);
        assert_in_range(found.kept, due.kept, due.kept + due.kept / 20);
    }
    rig_destroy(set);
    model_free(&source);
}

static void both_sides_and_ghosts_have_no_cones(void **state) {
    (void)state;
    for (int is_ghost = 0; is_ghost < 2; is_ghost++) {
        model source = ball_model(48, !is_ghost);
        add_instance(&source, 0, mat4_identity());
        source.objects[0].presence = is_ghost ? PRESENCE_GHOST : PRESENCE_SOLID;
        rig *set = rig_create(&source, false, ID_CANVAS);
        rig_connect(set, rig_desc(RIG_PHONE), VISCULL_GPU_OCCLUSION_OFF);
        viscull_gpu_result result = rig_checked_frame(set, look_down_z(4, false));
        assert_int_equal(result.clusters.kept, source.meshes[0].cluster_count);
        assert_int_equal(result.triangles, model_lod_triangles(&source.meshes[0], 0));
        rig_destroy(set);
        model_free(&source);
    }
}

/* One merged object hides its own back, and a cut then looks at that back. */
static void hidden_clusters_are_not_drawn_and_none_pops(void **state) {
    (void)state;
    model source = ball_model(160, true);
    add_instance(&source, 0, mat4_identity());
    uint32_t triangles = model_lod_triangles(&source.meshes[0], 0);
    rig *set = rig_create(&source, true, ID_CANVAS);
    for (viscull_gpu_occlusion from = VISCULL_GPU_OCCLUSION_TWO_PHASES;
         from <= VISCULL_GPU_OCCLUSION_PREPASS; from++) {
        rig_connect(set, rig_desc(RIG_PHONE), from);
        for (int side = 0; side < 2; side++) {
            lens eye = look(0, 0, side ? -3 : 3, side ? PI : 0);
            assert_true(rig_checked_frame(set, eye).triangles <= triangles);
            rig_frame(set, eye);
            viscull_gpu_result steady = rig_checked_frame(set, eye);
            assert_true(steady.clusters.occluded > steady.clusters.kept / 2);
            assert_true(steady.triangles < 2 * triangles / 3);
        }
    }
    rig_destroy(set);
    model_free(&source);
}

/* Few objects and clusters get a thread each, with no pass to count them. Then a crowd arrives
 * behind the eye. One ball hides another, and two cross the edges of the picture. */
static void a_small_scene_is_culled_as_a_large_one(void **state) {
    (void)state;
    model source = ball_model(48, false);
    const double places[][2] = {{0, -2}, {0, -12}, {-9.2, -9}, {9.2, -9}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        add_instance(&source, 0, translation(places[i][0], 0, places[i][1]));
    rig *set = rig_create(&source, false, ID_CANVAS);
    viscull_gpu_desc desc = rig_desc(RIG_PHONE);
    desc.limits = NULL;
    rig_connect(set, desc, VISCULL_GPU_OCCLUSION_TWO_PHASES);
    viscull_gpu_result steady[2];
    for (int is_large = 0; is_large < 2; is_large++) {
        for (int frame = 0; frame < 3; frame++)
            steady[is_large] = rig_checked_frame(set, look_ahead());
        assert_int_equal(rig_bytes(steady[is_large], "blocks_hiz") > 0, is_large);
        assert_int_equal(steady[is_large].culled.occluded, 1);
        assert_true(steady[is_large].clusters.frustum > 0);
        viscull_object_desc crowd = {.mesh = add_mesh(set->staged.scene, &cube)};
        for (int i = 0; !is_large && i < 10000; i++)
            add_object(set->staged.scene, crowd, translation(i % 100, 0, 10 + 0.01 * i));
    }
    assert_memory_equal(&steady[0].clusters, &steady[1].clusters, sizeof steady[0].clusters);
    assert_int_equal(steady[0].triangles, steady[1].triangles);
    rig_destroy(set);
    model_free(&source);
}

/* With limits this small, a small scene has many pages, windows and rows of workgroups. */
static void pages_and_windows_lose_nothing(void **state) {
    (void)state;
    static const viscull_gpu_limits tiny = {1u << 16, 24, (1u << 14) - 1, 1, false, 128};
    model source = ball_model(48, false);
    for (int i = 0; i < 6; i++)
        add_instance(
            &source, 0,
            mat4_multiply(translation(2.2 * i - 5.5, 1.5, -7), scaling(i % 2 ? -1 : 1, 1, 1)));
    for (int i = 0; i < 4; i++) { /* merged, and past the range of an index */
        model_mesh *mesh = model_add_mesh(&source);
        sketch_part(mesh, true, false);
        for (int k = 0; k < 7000; k++)
            sketch_vertex(mesh, 0, 0, 0);
        sketch_box(mesh, (double[]){i - 2, -2, -7}, (double[]){i - 1.2, -1, -6}, FACES_ALL);
        model_finish_mesh(mesh);
        add_instance(&source, source.mesh_count - 1, mat4_identity());
    }
    for (int i = 0; i < 3; i++) { /* instanced, in lists that do not fit one window */
        uint32_t mesh = add_box_mesh(&source, 0.02, true);
        for (int row = 0; row < 70; row++)
            for (int column = 0; column < 100; column++)
                add_instance(&source, mesh,
                             translation(0.2 * column - 10 + 0.06 * i, 0.1 * row - 4, -12));
    }
    for (int i = 0, glass = (int)add_box_mesh(&source, 0.3, false); i < 5; i++)
        add_instance(&source, (uint32_t)glass,
                     mat4_multiply(translation(i - 2, 0, -4), scaling(i % 2 ? -1 : 1, 1, 1)));

    rig *set = rig_create(&source, true, ID_CANVAS);
    viscull_gpu_desc desc = rig_desc(RIG_PHONE);
    desc.limits = &tiny;
    rig_connect(set, desc, VISCULL_GPU_OCCLUSION_TWO_PHASES);
    for (int frame = 0; frame < 2; frame++)
        rig_checked_frame(set, look_ahead());
    assert_true(viscull_gpu_get_stats(set->paint.gpu).draw_calls > 2 * 12);
    rig_destroy(set);
    model_free(&source);
}

static void what_is_over_the_budget_is_drawn_whole(void **state) {
    (void)state;
    model source = ball_model(48, false);
    for (int i = 0; i < 4; i++)
        add_instance(&source, 0, translation(2.2 * i - 3.3, 0, -7));
    uint32_t triangles = 4 * model_lod_triangles(&source.meshes[0], 0);
    rig *set = rig_create(&source, false, ID_CANVAS);
    for (uint32_t is_short = 0; is_short < 2; is_short++) {
        viscull_gpu_desc desc = rig_desc(RIG_PHONE);
        desc.index_budget = triangles * sizeof(uint32_t[3]) - is_short;
        rig_connect(set, desc, VISCULL_GPU_OCCLUSION_OFF);
        assert_int_equal(rig_checked_frame(set, look_ahead()).triangles == triangles, is_short);
        assert_int_equal(viscull_gpu_get_stats(set->paint.gpu).meshes_over_budget, is_short);
    }
    rig_destroy(set);
    model_free(&source);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cones_agree_with_the_cpu_and_lose_nothing),
        cmocka_unit_test(both_sides_and_ghosts_have_no_cones),
        cmocka_unit_test(hidden_clusters_are_not_drawn_and_none_pops),
        cmocka_unit_test(a_small_scene_is_culled_as_a_large_one),
        cmocka_unit_test(pages_and_windows_lose_nothing),
        cmocka_unit_test(what_is_over_the_budget_is_drawn_whole),
    };
    return RIG_RUN(tests, count, arguments);
}
