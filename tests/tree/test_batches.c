/* A batch is done whole or not at all: with bad handles, with repeats, and without memory. */
#include "twin.h"

#define HELD 2000

static void check_often(twin *t) {
    for (int i = 0; i < 3; i++)
        twin_check(t);
}

static viscull_status add_batch(twin *t, uint32_t most) {
    uint32_t ids[TWIN_IDS], count = twin_pick(t, false, most, ids);
    thing *things = allocate(count, sizeof *things);
    for (uint32_t i = 0; i < count; i++)
        things[i] = twin_any_thing(t);
    viscull_status status = twin_add(t, ids, things, count);
    free(things);
    return status;
}

static viscull_status add_few(twin *t) {
    return add_batch(t, HELD - 1);
}

static viscull_status add_many(twin *t) {
    return add_batch(t, 2 * HELD);
}

static viscull_status rebuild(twin *t) {
    return viscull_scene_rebuild(t->scene);
}

/* Every object leaps. First, if asked, the same batch takes it out of the tree. */
static viscull_status leap(twin *t, bool by_way_of_nowhere) {
    uint32_t ids[2 * TWIN_IDS], count = twin_pick(t, true, TWIN_IDS, ids);
    uint32_t first = by_way_of_nowhere ? count : 0;
    double *transforms = allocate(first + count, 16 * sizeof *transforms);
    for (uint32_t i = 0; i < count; i++) {
        ids[first + i] = ids[i];
        transforms[16 * i] = NAN;
        mat4_store(any_transform(&t->luck, 100), transforms + 16 * (first + i));
    }
    viscull_status status = twin_move(t, ids, transforms, first + count, false);
    free(transforms);
    return status;
}

static viscull_status leave_and_return(twin *t) {
    return leap(t, true);
}

/* Refuses each request of a call in turn. A call may do without some, but not without all. */
static void refuse_each(viscull_status (*call)(twin *)) {
    uint32_t failures = 0;
    for (size_t request = 1, made = 1; request <= made; request++) {
        twin *t = twin_create(7, 0);
        twin_fill(t, HELD);
        size_t before = t->books.requests;
        t->books.refuse = before + request;
        viscull_status status = call(t);
        made = t->books.requests - before + (status != VISCULL_OK);
        t->books.refuse = 0;
        twin_check(t);
        if (status != VISCULL_OK) {
            assert_status(status, VISCULL_ERROR_MEMORY);
            failures++;
            assert_ok(call(t));
            twin_check(t);
        }
        twin_destroy(t);
    }
    assert_true(failures > 0);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    refuse_each(add_few);
    refuse_each(add_many);
    refuse_each(leave_and_return);
    refuse_each(rebuild);
}

static void moves_and_removes_need_no_memory(void **state) {
    (void)state;
    twin *t = twin_create(2, 0);
    twin_fill(t, TWIN_IDS);
    assert_ok(leap(t, false));
    assert_ok(rebuild(t));

    uint32_t ids[TWIN_IDS], count = twin_pick(t, true, TWIN_IDS, ids), refused = 0;
    for (uint32_t i = 0; i < count; i++) {
        double transform[16];
        mat4_store(any_transform(&t->luck, 1000), transform);
        t->books.refuse = t->books.requests + 1;
        assert_ok(twin_move(t, &ids[i], transform, 1, false));
        refused += t->books.requests == t->books.refuse;
    }
    assert_true(refused > 0);
    t->books.refuse = 0;
    check_often(t);

    size_t requests = t->books.requests;
    assert_ok(twin_remove(t, ids, count / 2));
    assert_int_equal(t->books.requests, requests);
    check_often(t);
    twin_destroy(t);
}

static void one_bad_handle_stops_the_batch(void **state) {
    (void)state;
    twin *t = twin_create(3, 0);
    twin_fill(t, 300);
    uint32_t ids[TWIN_IDS], count = twin_pick(t, true, 200, ids);
    assert_ok(twin_remove(t, &ids[count - 1], 1));
    double *transforms = allocate(count, 16 * sizeof *transforms);
    assert_status(twin_move(t, ids, transforms, count, true), VISCULL_ERROR_OBJECT_HANDLE);
    assert_status(twin_move(t, ids, transforms, count, false), VISCULL_ERROR_OBJECT_HANDLE);
    assert_status(twin_remove(t, ids, count), VISCULL_ERROR_OBJECT_HANDLE);
    ids[count - 1] = ids[0];
    assert_status(twin_remove(t, ids, count), VISCULL_ERROR_OBJECT_HANDLE);
    check_often(t);
    assert_ok(twin_remove(t, ids, count - 1));
    check_often(t);
    free(transforms);
    twin_destroy(t);
}

static void one_bad_descriptor_stops_the_batch(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    viscull_object objects[2];
    viscull_object_desc descs[2] = {{.mesh = add_mesh(scene, &cube)}, {.user = 1}};
    assert_status(viscull_objects_add(scene, descs, 2, objects), VISCULL_ERROR_BOUNDS);
    assert_status(viscull_objects_add(scene, descs, VISCULL_MAX_OBJECTS + 1, objects),
                  VISCULL_ERROR_LIMIT);
    assert_int_equal(viscull_scene_get_stats(scene).objects, 0);
    assert_ok(viscull_mesh_remove(scene, descs[0].mesh));
    viscull_scene_destroy(scene);
}

static void only_an_empty_batch_may_be_null(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    for (uint32_t count = 0; count < 2; count++) {
        viscull_status status = count ? VISCULL_ERROR_NULL : VISCULL_OK;
        assert_status(viscull_objects_add(scene, NULL, count, NULL), status);
        assert_status(viscull_objects_move(scene, NULL, count, NULL), status);
        assert_status(viscull_objects_move64(scene, NULL, count, NULL), status);
        assert_status(viscull_objects_remove(scene, NULL, count), status);
    }
    viscull_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail),
                                       cmocka_unit_test(moves_and_removes_need_no_memory),
                                       cmocka_unit_test(one_bad_handle_stops_the_batch),
                                       cmocka_unit_test(one_bad_descriptor_stops_the_batch),
                                       cmocka_unit_test(only_an_empty_batch_may_be_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
