/* The recorder holds every step to its limits. These give it every kind of plan, and large ones. */
#include "ledger.h"
#include "yard.h"

enum {
    PLAIN,
    GLASS,
    MERGED,
    BUCKETS
};

static const uint8_t bucket_flags[BUCKETS] = {[MERGED] = VISCULL_BUCKET_MERGED};

static const viscull_gpu_view_desc two_phases = {.occlusion = VISCULL_GPU_OCCLUSION_TWO_PHASES};

static void add_one_of_each(yard *place) {
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.lods = 3}), 500, 0);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.boxes = 40, .has_clusters = true}), 9,
                     0);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.bucket = MERGED}), 1, 0);
    viscull_mesh glass = yard_add_mesh(place, (yard_mesh){.bucket = GLASS, .see_through = true});
    yard_add_objects(place, glass, 20, 0);
    yard_add_objects(place, glass, 3, VISCULL_GHOST);
    yard_add_objects(place, glass, 3, VISCULL_THROUGH_WALLS);
}

static void every_kind_of_plan_keeps_to_the_limits(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    add_one_of_each(place);
    for (uint32_t kind = 0; kind < 128; kind++) {
        viscull_gpu_desc gpu = {.bucket_flags = bucket_flags,
                                .bucket_count = BUCKETS,
                                .can_pull = kind & 4,
                                .clusters = kind & 8};
        viscull_gpu_view_desc view = {.occlusion = (viscull_gpu_occlusion)(kind % 4),
                                      .ring = kind & 16,
                                      .readback = kind & 32,
                                      .readback_capacity = 100};
        yard_open(place, kind & 64 ? desktop : baseline, gpu, view);
        for (int frame = 0; frame < 3; frame++)
            assert_true(yard_frame(place).draw_calls >= 5);
        yard_close(place);
    }
    yard_destroy(place);
}

static void an_empty_scene_has_no_draws(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    yard_open(place, baseline, (viscull_gpu_desc){0}, two_phases);
    assert_int_equal(yard_frame(place).draw_calls, 0);
    yard_destroy(place);
}

static void indices_past_one_binding_are_written_through_windows(void **state) {
    (void)state;
    const uint32_t boxes = 1000, objects = 2000, page = 1u << 16;
    yard *place = yard_create(NULL);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.boxes = boxes, .has_clusters = true}),
                     objects, 0);
    yard_open(place, baseline,
              (viscull_gpu_desc){.can_pull = true, .clusters = true, .index_budget = SIZE_MAX},
              (viscull_gpu_view_desc){0});
    recorded frame = yard_frame(place);
    assert_int_equal(frame.windows, 3); /* 288 MB */
    assert_int_equal(frame.draw_calls, (boxes * objects + page - 1) / page);
    yard_destroy(place);
}

static void groups_past_one_axis_are_folded(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){0}), 3000, 0);
    viscull_gpu_limits narrow = baseline;
    narrow.workgroups = 16;
    yard_open(place, narrow, (viscull_gpu_desc){0}, (viscull_gpu_view_desc){0});
    assert_true(yard_frame(place).most_rows > 1);
    yard_destroy(place);
}

static void a_pyramid_takes_few_dispatches(void **state) {
    (void)state;
    const uint32_t sizes[][3] = {{1, 1, 1}, {1920, 1080, 2}, {4096, 4096, 2}, {16384, 16384, 3}};
    yard *place = yard_create(NULL);
    yard_open(place, baseline, (viscull_gpu_desc){0}, two_phases);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        place->camera.width = sizes[i][0];
        place->camera.height = sizes[i][1];
        assert_int_equal(yard_frame(place).pyramid_dispatches, sizes[i][2]);
    }
    yard_destroy(place);
}

static recorded steady_frame(viscull_gpu_limits limits, uint32_t objects) {
    ledger books = {0};
    viscull_allocator allocator = ledger_allocator(&books);
    yard *place = yard_create(&allocator);
    for (uint32_t bucket = 0; bucket < 4; bucket++)
        yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.lods = 3, .bucket = bucket}),
                         objects / 4, 0);
    yard_open(place, limits, (viscull_gpu_desc){.can_pull = true}, two_phases);
    yard_frame(place);
    size_t requests = books.requests;
    recorded frame = yard_frame(place);
    for (int more = 0; more <= 40; more++) { /* through a rest */
        assert_int_equal(books.requests, requests);
        assert_int_equal(place->device.frame.creations, 0);
        assert_int_equal(viscull_gpu_get_stats(place->gpu).uploaded_bytes, 0);
        yard_frame(place);
    }
    yard_destroy(place);
    assert_settled(&books);
    return frame;
}

static void a_steady_frame_records_the_same_for_any_number_of_objects(void **state) {
    (void)state;
    for (int is_desktop = 0; is_desktop < 2; is_desktop++) {
        viscull_gpu_limits limits = is_desktop ? desktop : baseline;
        recorded few = steady_frame(limits, 10000), many = steady_frame(limits, 200000);
        assert_int_equal(many.steps, few.steps);
        assert_int_equal(many.data_bytes, few.data_bytes);
        assert_int_equal(many.draw_calls, few.draw_calls);
        assert_int_equal(many.draw_calls, is_desktop ? 2 * 4 : 2 * 4 * 3);

        /* It differs only where neither phase tests blocks. */
        recorded small = steady_frame(limits, 100);
        assert_int_equal(small.steps, many.steps - (is_desktop ? 2 : 0));
        assert_int_equal(small.data_bytes, many.data_bytes);
        assert_int_equal(small.draw_calls, many.draw_calls);
    }
}

static void a_small_scene_is_not_counted_first(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    add_one_of_each(place);
    viscull_gpu_desc gpu = {.can_pull = true, .clusters = true};
    yard_open(place, baseline, gpu, two_phases);
    assert_int_equal(yard_frame(place).indirect_dispatches, 2 * 3);
    yard_close(place);
    yard_open(place, desktop, gpu, two_phases);
    assert_int_equal(yard_frame(place).indirect_dispatches, 0);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){0}), 10000, 0);
    assert_int_equal(yard_frame(place).indirect_dispatches, 2 * 1);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){.boxes = 400, .has_clusters = true}),
                     1000, 0);
    assert_int_equal(yard_frame(place).indirect_dispatches, 2 * 3);
    yard_destroy(place);
}

static void the_host_is_handed_only_what_its_draws_read(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    yard_add_objects(place, yard_add_mesh(place, (yard_mesh){0}), 1, 0);
    yard_open(place, baseline, (viscull_gpu_desc){0}, (viscull_gpu_view_desc){0});
    assert_int_equal(yard_frame(place).handed_over, VC_INDIRECT_READ | VC_INSTANCE_READ);
    yard_close(place);

    yard_open(place, baseline, (viscull_gpu_desc){.can_pull = true}, (viscull_gpu_view_desc){0});
    assert_int_equal(yard_frame(place).handed_over,
                     VC_INDIRECT_READ | VC_INDEX_READ | VC_VERTEX_TEXTURE_READ);
    yard_destroy(place);
}

static void with_a_ring_no_cull_waits_for_draws(void **state) {
    (void)state;
    yard *place = yard_create(NULL);
    add_one_of_each(place);
    for (int ring = 0; ring < 2; ring++) {
        yard_open(place, baseline, (viscull_gpu_desc){.frames_in_flight = 3, .can_pull = true},
                  (viscull_gpu_view_desc){.occlusion = VISCULL_GPU_OCCLUSION_RASTER, .ring = ring});
        uint32_t waits = 0;
        for (int frame = 0; frame < 8; frame++)
            waits += yard_frame(place).waits_for_draws;
        assert_int_equal(waits == 0, ring);
        yard_close(place);
    }
    yard_destroy(place);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_plan_keeps_to_the_limits),
        cmocka_unit_test(an_empty_scene_has_no_draws),
        cmocka_unit_test(indices_past_one_binding_are_written_through_windows),
        cmocka_unit_test(groups_past_one_axis_are_folded),
        cmocka_unit_test(a_pyramid_takes_few_dispatches),
        cmocka_unit_test(a_steady_frame_records_the_same_for_any_number_of_objects),
        cmocka_unit_test(a_small_scene_is_not_counted_first),
        cmocka_unit_test(the_host_is_handed_only_what_its_draws_read),
        cmocka_unit_test(with_a_ring_no_cull_waits_for_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
