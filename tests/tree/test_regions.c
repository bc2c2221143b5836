/* Queries by box, by sphere and by many planes. The reference finds each object's distance from the
 * shape by stepping to and fro between the nearest points of the two. */
#include "../core/fixture.h"

#include <float.h>

#define OBJECTS 1500
#define ROUNDS 12
#define MOST_PLANES 40

/* An object that is this close to a shape may be listed. */
#define DOUBT 1e-3

typedef struct thing {
    mat4 turn; /* with `extent`, it maps the cube from -1 to 1, or the sphere inside it */
    vec4 center, extent;
    bool round;
    uint32_t layers, flags;
} thing;

/* Things are kept relative to `home`, and the scene holds them in the world. */
typedef struct crowd {
    viscull_scene *scene;
    uint64_t luck;
    vec4 home;
    thing things[OBJECTS];
} crowd;

static thing any_thing(uint64_t *luck) {
    thing made = {.turn = mat4_identity(), .center = scatter(luck, 30)};
    made.round = chance(luck, 0.3);
    made.layers = 1u << pick(luck, 0, 2);
    const uint32_t flags[] = {VISCULL_HIDDEN, VISCULL_PINNED, VISCULL_THROUGH_WALLS,
                              VISCULL_STAND_IN, VISCULL_STAND_IN | VISCULL_PINNED};
    made.flags = chance(luck, 0.2) ? flags[pick(luck, 0, COUNT_OF(flags) - 1)] : 0;
    for (int axis = chance(luck, 0.3) ? 3 : 0; axis < 3; axis++)
        made.turn = mat4_multiply(made.turn, rotation(axis, random_between(luck, -PI, PI)));
    made.extent.x = magnitude(luck, 0.5, 8);
    made.extent.y = made.round ? made.extent.x : magnitude(luck, 0.5, 8);
    made.extent.z = made.round ? made.extent.x : chance(luck, 0.2) ? 0 : magnitude(luck, 0.5, 8);
    return made;
}

static crowd *make_crowd(uint64_t seed, vec4 home) {
    crowd *all = allocate(1, sizeof *all);
    all->scene = new_scene();
    all->luck = seed;
    all->home = home;
    for (uint32_t id = 0; id < OBJECTS; id++) {
        const thing *it = &all->things[id];
        all->things[id] = any_thing(&all->luck);
        vec4 place = vec4_add(home, it->center);
        mat4 shape = mat4_multiply(it->turn, scaling(it->extent.x, it->extent.y, it->extent.z));
        viscull_object_desc desc = {.box = it->round ? NULL : &unit_box,
                                    .sphere = it->round ? &unit_sphere : NULL,
                                    .user = id,
                                    .layers = it->layers,
                                    .flags = it->flags};
        add_object(all->scene, desc, mat4_multiply(translation(place.x, place.y, place.z), shape));
    }
    return all;
}

static void destroy_crowd(crowd *all) {
    viscull_scene_destroy(all->scene);
    free(all);
}

static vec4 as_offset(const float point[3]) {
    return (vec4){point[0], point[1], point[2], 0};
}

static vec4 nearest_in_box(vec4 min, vec4 max, vec4 to) {
    return (vec4){clamped(to.x, min.x, max.x), clamped(to.y, min.y, max.y),
                  clamped(to.z, min.z, max.z), 0};
}

static vec4 nearest_in_thing(const thing *it, vec4 to) {
    vec4 own = mat4_pull_back(&it->turn, vec4_sub(to, it->center));
    own = it->round ? vec4_scale(own, lesser(1, it->extent.x / vec4_length(own)))
                    : nearest_in_box(vec4_scale(it->extent, -1), it->extent, own);
    return vec4_add(it->center, mat4_apply(&it->turn, own));
}

/* The gap never widens, and stops narrowing only where it is least. */
static double gap_to_box(const thing *it, const viscull_box *box) {
    vec4 point = it->center;
    for (double last = INFINITY;;) {
        vec4 other = nearest_in_box(as_offset(box->min), as_offset(box->max), point);
        point = nearest_in_thing(it, other);
        double gap = vec4_length(vec4_sub(point, other));
        if (gap < 1e-9 || gap > last * (1 - 1e-10))
            return gap;
        last = gap;
    }
}

static double gap_to_sphere(const thing *it, const viscull_sphere *sphere) {
    vec4 center = as_offset(sphere->center);
    return vec4_length(vec4_sub(nearest_in_thing(it, center), center)) - sphere->radius;
}

static double gap_to_plane(const thing *it, vec4 home, const viscull_plane *plane) {
    vec4 normal = {plane->normal[0], plane->normal[1], plane->normal[2], 0};
    vec4 foremost = nearest_in_thing(it, vec4_add(it->center, vec4_scale(vec4_unit(normal), 1e12)));
    return -(vec4_dot(normal, vec4_add(home, foremost)) + plane->offset) / vec4_length(normal);
}

/* To the shape that is farthest. */
static double gap_to_region(const thing *it, vec4 home, const viscull_query *query) {
    double gap = query->box ? gap_to_box(it, query->box) : 0;
    if (query->sphere)
        gap = greater(gap, gap_to_sphere(it, query->sphere));
    for (uint32_t i = 0; i < query->plane_count; i++)
        gap = greater(gap, gap_to_plane(it, home, &query->planes[i]));
    for (uint32_t i = 0; query->frustum && i < query->frustum->plane_count; i++)
        gap = greater(gap, gap_to_plane(it, home, &query->frustum->planes[i]));
    return gap;
}

static uint32_t run_query(const viscull_scene *scene, viscull_query query, bool marks[OBJECTS]) {
    uint32_t user[OBJECTS], count = 0;
    assert_ok(viscull_scene_query(scene, &query, user, OBJECTS, &count));
    mark_listed(user, count, marks, OBJECTS);
    return count;
}

static bool is_listable(const thing *it, uint32_t hidden_layers) {
    return it->layers & ~hidden_layers && !(it->flags & (VISCULL_HIDDEN | VISCULL_STAND_IN));
}

/* Returns how many objects it finds. */
static uint32_t check_query(crowd *all, viscull_query query) {
    memcpy(query.origin, (double[]){all->home.x, all->home.y, all->home.z}, sizeof query.origin);
    query.hidden_layers = chance(&all->luck, 0.3) ? 2 : 0;
    double gaps[OBJECTS];
    for (uint32_t id = 0; id < OBJECTS; id++)
        gaps[id] = gap_to_region(&all->things[id], all->home, &query);
    uint32_t found = 0;
    while (next_path(&query.simd)) {
        bool within[OBJECTS], without[OBJECTS];
        query.inverse = false;
        found = run_query(all->scene, query, within);
        query.inverse = true;
        run_query(all->scene, query, without);
        for (uint32_t id = 0; id < OBJECTS; id++) {
            bool shown = is_listable(&all->things[id], query.hidden_layers);
            assert_int_equal(within[id] + without[id], shown);
            if (shown && (gaps[id] < 1e-8 || gaps[id] > DOUBT))
                assert_int_equal(within[id], gaps[id] < DOUBT);
        }
    }
    return found;
}

static viscull_box any_box(uint64_t *luck) {
    viscull_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = (float)random_between(luck, -30, 10);
        box.max[axis] = box.min[axis] + (chance(luck, 0.1) ? 0 : (float)magnitude(luck, 15, 60));
        if (chance(luck, 0.1))
            box.min[axis] = -INFINITY;
        if (chance(luck, 0.1))
            box.max[axis] = FLT_MAX;
    }
    return box;
}

static viscull_sphere any_sphere(uint64_t *luck) {
    vec4 center = scatter(luck, 15);
    return (viscull_sphere){{(float)center.x, (float)center.y, (float)center.z},
                            chance(luck, 0.1) ? 0 : (float)magnitude(luck, 6, 40)};
}

static viscull_plane any_plane(crowd *all, double length) {
    vec4 normal = vec4_scale(vec4_unit(scatter(&all->luck, 1)), length);
    double offset = length * random_between(&all->luck, 15, 30) - vec4_dot(normal, all->home);
    return (viscull_plane){{normal.x, normal.y, normal.z}, offset};
}

enum {
    BOX = 1,
    SPHERE = 2,
    PLANES = 4,
    FRUSTUM = 8
};

static uint32_t check_shapes(crowd *all, int shapes) {
    viscull_box box = any_box(&all->luck);
    viscull_sphere sphere = any_sphere(&all->luck);
    viscull_plane planes[MOST_PLANES];
    for (int i = 0; i < MOST_PLANES; i++)
        planes[i] = any_plane(all, magnitude(&all->luck, 1e-50, 1e50));
    viscull_frustum frustum = {.plane_count = pick(&all->luck, 1, COUNT_OF(frustum.planes))};
    for (uint32_t i = 0; i < frustum.plane_count; i++)
        frustum.planes[i] = any_plane(all, 1);
    uint32_t plane_count = shapes & PLANES ? pick(&all->luck, 1, MOST_PLANES) : 0;
    return check_query(all, (viscull_query){.frustum = shapes & FRUSTUM ? &frustum : NULL,
                                            .planes = shapes & PLANES ? planes : NULL,
                                            .plane_count = plane_count,
                                            .box = shapes & BOX ? &box : NULL,
                                            .sphere = shapes & SPHERE ? &sphere : NULL});
}

static void each_mix_of_shapes_finds_just_what_meets_them(void **state) {
    (void)state;
    const vec4 homes[] = {{0, 0, 0, 0}, {3e8, -6e6, 1e9, 0}};
    const int mixes[] = {BOX, SPHERE, PLANES, PLANES | FRUSTUM, SPHERE | PLANES, BOX | SPHERE};
    for (size_t home = 0; home < COUNT_OF(homes); home++) {
        crowd *all = make_crowd(home + 1, homes[home]);
        for (size_t mix = 0; mix < COUNT_OF(mixes); mix++) {
            uint32_t found = 0;
            for (int round = 0; round < ROUNDS; round++)
                found += check_shapes(all, mixes[mix]);
            assert_in_range(found / ROUNDS, 10, OBJECTS - 100);
        }
        destroy_crowd(all);
    }
}

static uint32_t count_found(const viscull_scene *scene, viscull_query query) {
    bool marks[OBJECTS];
    return run_query(scene, query, marks);
}

/* A shape that touches one point of an object, or holds nothing else of it, finds it. */
static void sheared_and_stretched_objects_are_never_missed(void **state) {
    (void)state;
    uint64_t luck = 3;
    for (int round = 0; round < 2000; round++) {
        viscull_scene *scene = new_scene();
        bool is_round = round % 2;
        mat4 transform = any_transform(&luck, 1000);
        add_object(scene,
                   (viscull_object_desc){.box = is_round ? NULL : &unit_box,
                                         .sphere = is_round ? &unit_sphere : NULL},
                   transform);
        vec4 own =
            is_round ? vec4_unit(scatter(&luck, 1)) : corner_of(unit_box, (int)pick(&luck, 0, 7));
        vec4 point = mat4_apply(&transform, (vec4){own.x, own.y, own.z, 1});
        viscull_box box = {{0, -2, 0}, {3, 0, 1}};
        viscull_sphere sphere = {{3, 0, -4}, 5};
        viscull_query query = {
            .box = &box, .sphere = &sphere, .origin = {point.x, point.y, point.z}};
        while (next_path(&query.simd))
            assert_int_equal(count_found(scene, query), 1);
        viscull_scene_destroy(scene);
    }
}

static void empty_shapes_find_nothing_and_endless_ones_everything(void **state) {
    (void)state;
    crowd *all = make_crowd(4, (vec4){0});
    uint32_t listable = 0;
    for (uint32_t id = 0; id < OBJECTS; id++)
        listable += is_listable(&all->things[id], 0);
    const viscull_box inside_out = {{0.1f, -9, -9}, {-0.1f, 9, 9}};
    const viscull_box endless = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    const viscull_sphere none = viscull_sphere_empty(), vast = {.radius = INFINITY};
    assert_int_equal(count_found(all->scene, (viscull_query){.box = &inside_out}), 0);
    assert_int_equal(count_found(all->scene, (viscull_query){.sphere = &none}), 0);
    assert_int_equal(count_found(all->scene, (viscull_query){.box = &endless}), listable);
    assert_int_equal(count_found(all->scene, (viscull_query){.sphere = &vast}), listable);
    assert_int_equal(
        count_found(all->scene, (viscull_query){.planes = &(viscull_plane){.offset = 0}}),
        listable);
    destroy_crowd(all);
}

static void unusable_shapes_are_refused(void **state) {
    (void)state;
    viscull_plane planes[MOST_PLANES] = {0};
    for (int i = 0; i < MOST_PLANES - 1; i++)
        planes[i].normal[0] = 1;
    const struct {
        viscull_query query;
        viscull_status status;
    } cases[] = {{{.box = &unit_box, .plane_count = 1}, VISCULL_ERROR_NULL},
                 {{.planes = planes, .plane_count = MOST_PLANES}, VISCULL_ERROR_SECTIONS},
                 {{.box = &(viscull_box){.max = {0, NAN, 0}}}, VISCULL_ERROR_REGION},
                 {{.sphere = &(viscull_sphere){.radius = NAN}}, VISCULL_ERROR_REGION},
                 {{.sphere = &(viscull_sphere){.center = {INFINITY}}}, VISCULL_ERROR_REGION},
                 {{.box = &unit_box, .origin = {INFINITY}}, VISCULL_ERROR_REGION}};
    viscull_scene *scene = new_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_status(viscull_scene_query(scene, &cases[i].query, NULL, 0, &(uint32_t){0}),
                      cases[i].status);
    viscull_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mix_of_shapes_finds_just_what_meets_them),
        cmocka_unit_test(sheared_and_stretched_objects_are_never_missed),
        cmocka_unit_test(empty_shapes_find_nothing_and_endless_ones_everything),
        cmocka_unit_test(unusable_shapes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
