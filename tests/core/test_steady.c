/* A steady frame allocates nothing, and all that is allocated is given back. */
#include "ledger.h"
#include "town.h"

#include "pool.h"

#define PASS_FRAMES 10

/* History settles in the first of these passes, and memory in the second. */
#define WARMING_PASSES 2

typedef struct trial {
    ledger books;
    town *place;
    viscull_view *view;
    viscull_buffer *buffer;
} trial;

typedef void pass(const trial *t);

static void stand_still(const trial *t) {
    for (uint32_t frame = 0; frame < PASS_FRAMES; frame++)
        assert_true(cull(t->view, town_lens(t->place, 1, 2)).culled.occluded > 0);
}

/* Jumps along the whole way, then takes its first steps one by one. */
static void walk(const trial *t) {
    for (uint32_t frame = 0; frame < PASS_FRAMES / 2; frame++)
        cull(t->view, town_lens(t->place, frame, PASS_FRAMES / 2));
    for (uint32_t frame = 0; frame < PASS_FRAMES; frame++)
        cull(t->view, town_lens(t->place, frame, t->place->source.view_count));
}

static void use_every_feature(const trial *t) {
    for (uint32_t frame = 0; frame < PASS_FRAMES / 2; frame++) {
        viscull_object object = t->place->objects[3];
        assert_ok(viscull_object_set_flags(t->place->scene, object, VISCULL_HIDDEN, frame % 2));
        assert_true(town_cull_in_full(t->place, t->view, frame, PASS_FRAMES / 2).batch_count > 0);
    }
}

static void draw_buffer(const trial *t) {
    for (uint32_t frame = 0; frame < 2; frame++)
        town_draw(t->place, t->buffer, town_lens(t->place, frame, 2));
}

static void assert_steady(trial *t, pass *repeat, viscull_view_desc desc) {
    viscull_buffer_desc buffer = buffer_like(desc);
    buffer.allocator = ledger_allocator(&t->books);
    t->buffer = new_buffer(buffer);
    t->view = new_view(t->place->scene, desc);

    size_t cold = t->books.requests;
    for (int i = 0; i < WARMING_PASSES; i++)
        repeat(t);
    size_t warm = t->books.requests;
    assert_true(warm > cold);
    for (int i = 0; i < 2; i++)
        repeat(t);
    assert_int_equal(t->books.requests, warm);

    viscull_view_destroy(t->view);
    viscull_buffer_destroy(t->buffer);
}

static void try_every_setting(const char *name, pass *repeat) {
    pool *workers = pool_create(3);
    assert_non_null(workers);
    trial t = {0};
    t.place = town_create(name, ledger_allocator(&t.books));
    for (uint32_t variant = 0; variant < 4; variant++) {
        viscull_view_desc desc = OCCLUDING;
        desc.order = VISCULL_ORDER_FRONT_TO_BACK;
        desc.samples = variant & 1;
        desc.tasks = variant & 2 ? pool_tasks(workers) : (viscull_tasks){0};
        assert_steady(&t, repeat, desc);
    }
    town_destroy(t.place);
    assert_settled(&t.books);
    pool_destroy(workers);
}

static void still_camera_allocates_nothing(void **state) {
    (void)state;
    try_every_setting("plant", stand_still);
}

static void repeated_walk_allocates_nothing(void **state) {
    (void)state;
    try_every_setting("city", walk);
}

static void stand_alone_buffer_allocates_nothing(void **state) {
    (void)state;
    try_every_setting("city", draw_buffer);
}

static void every_feature_allocates_nothing(void **state) {
    (void)state;
    trial t = {0};
    t.place = town_create("city", ledger_allocator(&t.books));
    town_use_every_feature(t.place);
    assert_steady(&t, use_every_feature, EVERY_FEATURE);
    town_destroy(t.place);
    assert_settled(&t.books);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_camera_allocates_nothing),
        cmocka_unit_test(repeated_walk_allocates_nothing),
        cmocka_unit_test(stand_alone_buffer_allocates_nothing),
        cmocka_unit_test(every_feature_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
