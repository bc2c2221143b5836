/* Whatever the order in which objects come, the tree stays small and stays right. */
#include "../core/fixture.h"

#define OBJECTS 60000
#define MOST_TREE_BYTES 64
#define BYSTANDERS 200
#define SWARM (OBJECTS / 3)
#define SWARM_FRAMES 30

typedef vec4 placer(uint32_t index, uint64_t *luck);

static vec4 at_one_point(uint32_t index, uint64_t *luck) {
    (void)index;
    return vec4_scale(scatter(luck, 1), 0);
}

static vec4 along_a_line(uint32_t index, uint64_t *luck) {
    return vec4_add(scatter(luck, 1e-4), (vec4){index * 1e-3, 0, 0, 0});
}

static vec4 row_by_row(uint32_t index, uint64_t *luck) {
    uint32_t row = index / 250;
    return vec4_add(scatter(luck, 1e-4), (vec4){index % 250 * 0.2, row * 0.2, 0, 0});
}

static vec4 anywhere(uint32_t index, uint64_t *luck) {
    (void)index;
    return scatter(luck, 50);
}

static mat4 behind_the_wall(vec4 place) {
    return mat4_multiply(translation(place.x, place.y, place.z - 300), scaling(0.05, 0.05, 0.05));
}

/* A hidden branch is counted by its population, without being opened. */
static void check_tree(const viscull_scene *scene) {
    viscull_result result = cull_once(scene, OCCLUDING, look_ahead());
    assert_int_equal(result.count, 1);
    assert_int_equal(result.culled.occluded, OBJECTS);
    assert_in_range(viscull_scene_get_stats(scene).tree_bytes / OBJECTS, 1, MOST_TREE_BYTES);
}

static void add_move_and_rebuild(placer *place) {
    viscull_scene *scene = new_scene();
    add_wall(scene, add_mesh(scene, &cube), OBJECTS);
    viscull_object *objects = allocate(OBJECTS, sizeof *objects);
    uint64_t luck = 1;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        viscull_object_desc desc = {.box = &unit_box, .user = i};
        objects[i] = add_object(scene, desc, behind_the_wall(place(i, &luck)));
    }
    check_tree(scene);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        double transform[16];
        mat4_store(behind_the_wall(place(OBJECTS - i, &luck)), transform);
        assert_ok(viscull_object_move64(scene, objects[i], transform));
    }
    check_tree(scene);
    assert_ok(viscull_scene_rebuild(scene));
    check_tree(scene);
    free(objects);
    viscull_scene_destroy(scene);
}

static void check_box_query(const viscull_scene *scene, const vec4 *places, viscull_box box) {
    uint32_t *user = allocate(OBJECTS + 1, sizeof *user), count;
    bool *listed = allocate(OBJECTS + 1, sizeof *listed);
    const viscull_query query = {.box = &box, .origin = {0, 0, -300}};
    assert_ok(viscull_scene_query(scene, &query, user, OBJECTS + 1, &count));
    assert_true(count > OBJECTS / 100);
    mark_listed(user, count, listed, OBJECTS + 1);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        double gap = -INFINITY, place[] = {places[i].x, places[i].y, places[i].z};
        for (int axis = 0; axis < 3; axis++)
            gap = greater(gap, greater(box.min[axis] - place[axis], place[axis] - box.max[axis]));
        if (fabs(gap - 0.05) > 1e-3)
            assert_int_equal(listed[i], gap < 0.05);
    }
    free(listed);
    free(user);
}

/* Districts mingle, and are parted and renewed, in the middle of batches. */
static void a_swarm_flies_through_the_rest(void **state) {
    (void)state;
    viscull_scene *scene = new_scene();
    add_wall(scene, add_mesh(scene, &cube), OBJECTS);
    viscull_object *objects = allocate(OBJECTS, sizeof *objects);
    vec4 *places = allocate(OBJECTS, sizeof *places);
    double *transforms = allocate(SWARM, 16 * sizeof *transforms);
    uint64_t luck = 1;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        places[i] = scatter(&luck, 30);
        objects[i] = add_object(scene, (viscull_object_desc){.box = &unit_box, .user = i},
                                behind_the_wall(places[i]));
    }
    for (int frame = 0; frame < SWARM_FRAMES; frame++) {
        uint64_t courses = 2;
        for (size_t i = 0; i < SWARM; i++) {
            places[i] = vec4_add(places[i], scatter(&courses, 0.5));
            mat4_store(behind_the_wall(places[i]), transforms + 16 * i);
        }
        assert_ok(viscull_objects_move64(scene, objects, SWARM, transforms));
        check_box_query(scene, places, box_around(scatter(&luck, 20), 12));
    }
    check_tree(scene);
    free(transforms);
    free(places);
    free(objects);
    viscull_scene_destroy(scene);
}

/* Whether an object is among those that reach past a plane. */
static bool reaches(const viscull_scene *scene, uint32_t user, vec4 way, double distance) {
    viscull_frustum beyond = {.planes = {{{way.x, way.y, way.z}, -distance}}, .plane_count = 1};
    uint32_t found[BYSTANDERS + 1], count;
    assert_ok(viscull_scene_query(scene, &(viscull_query){.frustum = &beyond}, found,
                                  BYSTANDERS + 1, &count));
    while (count && found[count - 1] != user)
        count--;
    return count;
}

/* The steps are so short that some leave the block's box by only a sliver. */
static void creep(vec4 way) {
    viscull_scene *scene = new_scene();
    uint64_t luck = 1;
    for (uint32_t i = 1; i <= BYSTANDERS; i++) {
        vec4 place = scatter(&luck, 20);
        add_object(scene, (viscull_object_desc){.box = &unit_box, .user = i},
                   translation(place.x, place.y, place.z));
    }
    viscull_object creeper =
        add_object(scene, (viscull_object_desc){.box = &unit_box}, translation(0, 0, 0));
    for (int step = 1; step < 4000; step++) {
        double transform[16], distance = step * 0.01, front = distance + unit_box.max[0];
        mat4_store(translation(way.x * distance, way.y * distance, way.z * distance), transform);
        assert_ok(viscull_object_move64(scene, creeper, transform));
        assert_true(reaches(scene, 0, way, front - 1e-3));
        assert_false(reaches(scene, 0, way, front + 1e-3));
    }
    viscull_scene_destroy(scene);
}

static void boxes_follow_the_least_move(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        creep((vec4){sign, 0, 0, 0});
        creep((vec4){0, sign, 0, 0});
        creep((vec4){0, 0, sign, 0});
    }
}

static void all_at_one_point(void **state) {
    (void)state;
    add_move_and_rebuild(at_one_point);
}

static void sorted_along_a_line(void **state) {
    (void)state;
    add_move_and_rebuild(along_a_line);
}

static void sorted_in_rows(void **state) {
    (void)state;
    add_move_and_rebuild(row_by_row);
}

static void in_no_order(void **state) {
    (void)state;
    add_move_and_rebuild(anywhere);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_at_one_point),
                                       cmocka_unit_test(sorted_along_a_line),
                                       cmocka_unit_test(sorted_in_rows),
                                       cmocka_unit_test(in_no_order),
                                       cmocka_unit_test(a_swarm_flies_through_the_rest),
                                       cmocka_unit_test(boxes_follow_the_least_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
