/* Brick walls in elevation, where one unit is one pixel. The probes are points, so what hides them
 * is known exactly. */
#include "town.h"

#define WALLS 12
#define PROBES 4000
#define MOST_BRICKS 1024

/* The seams that the promise excuses. */
#define SLACK (1.0 / 256)

typedef struct wall {
    mat4 bricks[MOST_BRICKS], inverses[MOST_BRICKS];
    uint32_t count;
} wall;

/* A flawed brick leaves a gap, or is turned in the wall, or has a face that slopes away. */
static mat4 any_brick(uint64_t *luck, const double x[2], const double y[2], bool flawed) {
    double half[2] = {(x[1] - x[0]) / 2, (y[1] - y[0]) / 2}, kind = flawed ? random_unit(luck) : 1;
    mat4 place = translation(x[0] + half[0], y[0] + half[1], -100.0 - 3 * pick(luck, 0, 5));
    if (kind < 0.4)
        half[kind < 0.2] -= magnitude(luck, 0.02, 0.8);
    else if (kind < 0.7)
        place = mat4_multiply(place, rotation(2, magnitude(luck, 1e-3, 0.5)));
    mat4 brick = mat4_multiply(place, scaling(half[0], half[1], 1));
    if (flawed && kind >= 0.7) {
        double slope = random_between(luck, -40, 40);
        brick.rows[2].x = kind < 0.85 ? slope : 0;
        brick.rows[2].y = kind < 0.85 ? 0 : slope;
    }
    return brick;
}

/* No two courses are cut alike, so hardly any two bricks share an edge. */
static void build_wall(wall *w, uint64_t *luck, double flaws) {
    w->count = 0;
    double shift = random_unit(luck);
    for (double y[2] = {0, shift - 100}; y[1] < 100;) {
        y[0] = y[1];
        y[1] += random_between(luck, 15, 30);
        for (double x[2] = {0, shift - 150}; x[1] < 150; w->count++) {
            x[0] = x[1];
            x[1] += 7.31 * pick(luck, 3, 6);
            w->bricks[w->count] = any_brick(luck, x, y, chance(luck, flaws));
            w->inverses[w->count] = mat4_inverse(w->bricks[w->count]);
        }
    }
}

static viscull_buffer *draw_wall(const wall *w, viscull_view_desc desc) {
    model_view elevation = {.target = {0, 0, -1},
                            .up = {0, 1, 0},
                            .ortho = true,
                            .fov = HEIGHT,
                            .z_near = 1,
                            .z_far = 1000};
    lens eye = lens_from_view(&elevation, WIDTH, HEIGHT);
    viscull_camera camera = stage_camera(&eye);
    viscull_occluder *brick = NULL;
    viscull_buffer *buffer = new_buffer(buffer_like(desc));
    assert_ok(viscull_occluder_create(NULL, &cube, 0, &brick));
    assert_ok(viscull_buffer_begin(buffer, &camera));
    for (uint32_t i = 0; i < w->count; i++) {
        double transform[16];
        mat4_store(w->bricks[i], transform);
        assert_ok(viscull_buffer_draw64(buffer, brick, transform));
    }
    assert_ok(viscull_buffer_end(buffer));
    viscull_occluder_destroy(brick);
    return buffer;
}

static bool is_hidden(const wall *w, vec4 point) {
    for (uint32_t i = 0; i < w->count; i++) {
        const mat4 *inverse = &w->inverses[i];
        vec4 p = mat4_apply(inverse, point);
        if (fabs(p.x) <= 1 + SLACK * hypot(inverse->rows[0].x, inverse->rows[0].y) &&
            fabs(p.y) <= 1 + SLACK * hypot(inverse->rows[1].x, inverse->rows[1].y) && p.z < 1)
            return true;
    }
    return false;
}

/* On the rim of a brick's face. */
static vec4 any_rim_point(const wall *w, uint64_t *luck) {
    double along = random_between(luck, -1, 1), side = chance(luck, 0.5) ? 1 : -1;
    vec4 local = chance(luck, 0.5) ? (vec4){along, side, 1, 1} : (vec4){side, along, 1, 1};
    return mat4_apply(&w->bricks[pick(luck, 0, w->count - 1)], local);
}

static void a_point_that_shows_is_never_hidden(void **state) {
    wall *w = *state;
    uint64_t luck = 1;
    uint32_t showing = 0, culled = 0;
    for (viscull_view_desc desc = OCCLUDING; next_path(&desc.simd);) {
        for (uint32_t round = 0; round < WALLS; round++) {
            desc.buffer_width = WIDTH / 2 * (round % 3);
            desc.buffer_height = HEIGHT / 2 * (round % 3);
            build_wall(w, &luck, 0.3);
            viscull_buffer *buffer = draw_wall(w, desc);
            for (uint32_t i = 0; i < PROBES; i++) {
                vec4 at =
                    vec4_add(any_rim_point(w, &luck), scatter(&luck, magnitude(&luck, 0.03, 3)));
                at.z -= chance(&luck, 0.5) ? 200 : 0;
                viscull_box point = box_around(at, 0);
                bool kept = viscull_buffer_test(buffer, point, NULL);
                bool shows = !is_hidden(w, corner_of(point, 0));
                assert_true(kept || !shows);
                showing += shows;
                culled += !kept;
            }
            viscull_buffer_destroy(buffer);
        }
    }
    assert_true(showing > PROBES && culled > PROBES);
}

static void joints_hide_what_is_behind_them(void **state) {
    wall *w = *state;
    uint64_t luck = 2;
    uint32_t tried = 0, culled = 0;
    for (viscull_view_desc desc = OCCLUDING; next_path(&desc.simd);) {
        build_wall(w, &luck, 0);
        viscull_buffer *buffer = draw_wall(w, desc);
        for (uint32_t i = 0; i < PROBES; i++) {
            vec4 at = any_rim_point(w, &luck);
            if (fabs(at.x) > 140 || fabs(at.y) > 90)
                continue;
            at.z -= 200;
            tried++;
            culled += !viscull_buffer_test(buffer, box_around(at, 2), NULL);
        }
        viscull_buffer_destroy(buffer);
    }
    assert_true(culled > 0.9 * tried);
}

/* The joint moves a cell's side out by 0.4 pixel, over which the left brick's face recedes. */
static void a_moved_side_takes_its_depth_along(void **state) {
    wall *w = *state;
    const double joint = 0.4, slope = 4;
    w->count = 2;
    w->bricks[0] = mat4_multiply(translation(joint - 10, 0, -200), scaling(10, 50, 1));
    w->bricks[0].rows[2].x = -10 * slope;
    w->bricks[1] = mat4_multiply(translation(joint + 10, 0, -50), scaling(10, 50, 1));
    double face = -199 - slope * (10 - 0.1); /* 0.1 pixel left of the joint */
    for (viscull_view_desc desc = OCCLUDING; next_path(&desc.simd);) {
        desc.buffer_width = WIDTH;
        desc.buffer_height = HEIGHT;
        viscull_buffer *buffer = draw_wall(w, desc);
        vec4 before = {joint - 0.1, 0, face + 0.2, 1}, behind = {joint - 0.1, 0, face - 20, 1};
        assert_true(viscull_buffer_test(buffer, box_around(before, 0), NULL));
        assert_false(viscull_buffer_test(buffer, box_around(behind, 0), NULL));
        viscull_buffer_destroy(buffer);
    }
}

int main(void) {
    static wall bricks;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_point_that_shows_is_never_hidden, &bricks),
        cmocka_unit_test_prestate(joints_hide_what_is_behind_them, &bricks),
        cmocka_unit_test_prestate(a_moved_side_takes_its_depth_along, &bricks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
