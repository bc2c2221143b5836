/* The ways to hand over a mesh, and what keeping it costs. */
#include "fixture.h"
#include "ledger.h"
#include "sketch.h"

#define CUBE_INDICES 36

/* How many crates the scene's mesh hides when it is made into a wall. Destroys the scene. */
static uint32_t crates_behind(viscull_scene *scene, viscull_mesh mesh) {
    add_wall(scene, mesh, CRATES);
    add_crates(scene, add_mesh(scene, &cube), 20);
    uint32_t occluded = cull_once(scene, OCCLUDING, look_ahead()).culled.occluded;
    for (viscull_view_desc desc = OCCLUDING; next_setting(&desc);)
        assert_int_equal(cull_once(scene, desc, look_ahead()).culled.occluded, occluded);
    viscull_scene_destroy(scene);
    return occluded;
}

/* Both as bounds, which just miss the view from behind the eye, and as an occluder. */
static void assert_is_the_cube(viscull_mesh_desc desc) {
    viscull_scene *scene = new_scene();
    viscull_mesh mesh = add_mesh(scene, &desc);
    assert_int_equal(viscull_scene_get_stats(scene).occluder_triangles, CUBE_INDICES / 3);
    add_object(scene, (viscull_object_desc){.mesh = mesh}, translation(0, 0, 1));
    assert_int_equal(cull_once(scene, FRUSTUM_ONLY, look_ahead()).count, 0);
    assert_int_equal(crates_behind(scene, mesh), CRATES);
}

/* The array ends with the last position, which is not aligned. The rest of it reads as NaN. */
static void positions_may_have_any_stride(void **state) {
    (void)state;
    const size_t strides[] = {12, 13, 16, 32, 257}, size = 3 * sizeof(float);
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        size_t bytes = 1 + (cube.vertex_count - 1) * strides[i] + size;
        char *vertices = memset(allocate(bytes, 1), 0xff, bytes);
        for (size_t vertex = 0; vertex < cube.vertex_count; vertex++)
            memcpy(vertices + 1 + vertex * strides[i], (const char *)cube.positions + vertex * size,
                   size);
        viscull_mesh_desc desc = cube;
        desc.positions = vertices + 1;
        desc.stride = strides[i];
        assert_is_the_cube(desc);
        free(vertices);
    }
}

/* The cube takes the last of 65,536 vertices. No triangle uses the others, which are NaN. */
static void indices_may_have_16_bits(void **state) {
    (void)state;
    const uint32_t count = UINT16_MAX + 1, first = count - cube.vertex_count;
    float(*positions)[3] = allocate(count, sizeof *positions);
    memset(positions, 0xff, count * sizeof *positions);
    memcpy(positions + first, cube.positions, cube.vertex_count * sizeof *positions);
    uint16_t indices[CUBE_INDICES];
    for (int i = 0; i < CUBE_INDICES; i++)
        indices[i] = (uint16_t)(first + cube.indices[i]);
    viscull_mesh_desc desc = cube;
    desc.positions = positions;
    desc.vertex_count = count;
    desc.indices = NULL;
    desc.indices16 = indices;
    assert_is_the_cube(desc);
    free(positions);
}

static void indices_may_be_left_out(void **state) {
    (void)state;
    const float *corners = cube.positions;
    float positions[CUBE_INDICES + 1][3] = {[CUBE_INDICES] = {NAN}};
    for (int i = 0; i < CUBE_INDICES; i++)
        memcpy(positions[i], corners + 3 * cube.indices[i], sizeof *positions);
    viscull_mesh_desc desc = cube;
    desc.positions = positions;
    desc.indices = NULL;
    desc.vertex_count = CUBE_INDICES + 1;
    assert_is_the_cube(desc);
    desc.vertex_count = CUBE_INDICES;
    desc.index_count = 0;
    assert_is_the_cube(desc);
}

/* Two panes that face the eye and share an edge: each is before half of the crates. */
static uint32_t crates_behind_panes(viscull_part left, viscull_part right) {
    const float positions[6][3] = {{-1, -1, 0}, {0, -1, 0}, {1, -1, 0},
                                   {-1, 1, 0},  {0, 1, 0},  {1, 1, 0}};
    const uint32_t indices[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    left.index_count = right.index_count = right.first_index = 6;
    viscull_mesh_desc desc = {.positions = positions,
                              .vertex_count = COUNT_OF(positions),
                              .indices = indices,
                              .index_count = COUNT_OF(indices),
                              .parts = (viscull_part[]){left, right},
                              .part_count = 2};
    viscull_scene *scene = new_scene();
    return crates_behind(scene, add_mesh(scene, &desc));
}

static void each_part_has_its_own_surface_and_sides(void **state) {
    (void)state;
    const struct {
        viscull_part part;
        uint32_t hides;
    } kinds[] = {{{.surface = VISCULL_OPAQUE, .sides = VISCULL_FRONT_CCW}, CRATES / 2},
                 {{.surface = VISCULL_OPAQUE, .sides = VISCULL_BOTH_SIDES}, CRATES / 2},
                 {{.surface = VISCULL_OPAQUE, .sides = VISCULL_FRONT_CW}, 0},
                 {{.surface = VISCULL_SEE_THROUGH, .sides = VISCULL_BOTH_SIDES}, 0},
                 {{.surface = VISCULL_SEE_THROUGH}, 0}};
    for (size_t left = 0; left < COUNT_OF(kinds); left++)
        for (size_t right = 0; right < COUNT_OF(kinds); right++)
            assert_int_equal(crates_behind_panes(kinds[left].part, kinds[right].part),
                             kinds[left].hides + kinds[right].hides);
}

static void arrays_need_not_outlive_the_call(void **state) {
    (void)state;
    struct {
        float positions[8][3];
        uint32_t indices[CUBE_INDICES];
        viscull_part part;
        viscull_lod lod;
    } *given = allocate(1, sizeof *given);
    memcpy(given->positions, cube.positions, sizeof given->positions);
    memcpy(given->indices, cube.indices, sizeof given->indices);
    given->part = (viscull_part){0, CUBE_INDICES, VISCULL_OPAQUE, VISCULL_FRONT_CCW, 0};
    given->lod.part_count = 1;
    viscull_mesh_desc desc = cube;
    desc.positions = given->positions;
    desc.indices = given->indices;
    desc.parts = &given->part;
    desc.lods = &given->lod;
    desc.part_count = desc.lod_count = 1;

    viscull_scene *scene = new_scene();
    viscull_mesh mesh = add_mesh(scene, &desc);
    memset(given, 0xff, sizeof *given);
    assert_int_equal(crates_behind(scene, mesh), CRATES);
    free(given);
}

/* ---- Memory ---- */

typedef void sketcher(model_mesh *mesh, uint32_t size, uint64_t *luck);

static void sketch_boxes(model_mesh *mesh, uint32_t size, uint64_t *luck) {
    for (uint32_t i = 0; i < size * size; i++) {
        vec4 at = scatter(luck, 10);
        sketch_box(mesh, (double[]){at.x, at.y, at.z}, (double[]){at.x + 1, at.y + 2, at.z + 3},
                   FACES_ALL);
    }
}

/* Joins a square of vertices that has `size` cells on a side. */
static void join_grid(model_mesh *mesh, uint32_t size) {
    for (uint32_t cell = 0; cell < size * size; cell++) {
        uint32_t corner = cell + cell / size, above = corner + size + 1;
        sketch_triangle(mesh, corner, corner + 1, above + 1);
        sketch_triangle(mesh, corner, above + 1, above);
    }
}

static void sketch_sphere(model_mesh *mesh, uint32_t size, uint64_t *luck) {
    double radius = magnitude(luck, 0.1, 10);
    size += 2;
    for (uint32_t ring = 0; ring <= size; ring++) {
        for (uint32_t step = 0; step <= size; step++) {
            double up = PI * ring / size, around = 2 * PI * (step % size) / size;
            sketch_vertex(mesh, radius * sin(up) * cos(around), radius * sin(up) * sin(around),
                          -radius * cos(up));
        }
    }
    join_grid(mesh, size);
}

/* So rough that few triangles lie in a plane with their neighbours. */
static void sketch_terrain(model_mesh *mesh, uint32_t size, uint64_t *luck) {
    for (uint32_t y = 0; y <= size; y++)
        for (uint32_t x = 0; x <= size; x++)
            sketch_vertex(mesh, x, y, random_between(luck, 0, 3));
    join_grid(mesh, size);
}

static void sketch_soup(model_mesh *mesh, uint32_t size, uint64_t *luck) {
    for (uint32_t i = 0; i < 3 * size * size; i++) {
        vec4 at = scatter(luck, 10);
        if (sketch_vertex(mesh, at.x, at.y, at.z) % 3 == 2)
            sketch_triangle(mesh, i - 2, i - 1, i);
    }
}

/* The host's allocator checks the scene's own count, and that objects share the data. */
static void assert_compact(const model_mesh *source) {
    ledger books = {0};
    viscull_scene *scene = NULL;
    assert_ok(
        viscull_scene_create(&(viscull_scene_desc){.allocator = ledger_allocator(&books)}, &scene));
    size_t before = books.bytes_held;
    viscull_mesh_desc described = stage_describe(source);
    viscull_mesh mesh = add_mesh(scene, &described);
    stage_free_description(&described);

    viscull_scene_stats stats = viscull_scene_get_stats(scene);
    assert_in_range(stats.occluder_triangles, 1, source->index_count / 3);
    assert_in_range(stats.occluder_bytes, 1, 48 * stats.occluder_triangles + 256);
    const size_t alignment_slack = 1024;
    assert_in_range(books.bytes_held - before, stats.occluder_bytes,
                    stats.occluder_bytes + stats.mesh_bytes + alignment_slack);

    add_crates(scene, mesh, 20);
    assert_int_equal(viscull_scene_get_stats(scene).occluder_bytes, stats.occluder_bytes);
    viscull_scene_destroy(scene);
    assert_settled(&books);
}

static void occluders_take_at_most_48_bytes_a_triangle(void **state) {
    (void)state;
    sketcher *const sketchers[] = {sketch_boxes, sketch_sphere, sketch_terrain, sketch_soup};
    const uint32_t sizes[] = {1, 2, 3, 8, 17, 50};
    uint64_t luck = 1;
    for (size_t kind = 0; kind < 2 * COUNT_OF(sketchers); kind++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            model owner = {0};
            model_mesh *mesh = model_add_mesh(&owner);
            sketch_part(mesh, true, kind % 2);
            sketchers[kind / 2](mesh, sizes[i], &luck);
            model_finish_mesh(mesh);
            assert_compact(mesh);
            model_free(&owner);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_may_have_any_stride),
        cmocka_unit_test(indices_may_have_16_bits),
        cmocka_unit_test(indices_may_be_left_out),
        cmocka_unit_test(each_part_has_its_own_surface_and_sides),
        cmocka_unit_test(arrays_need_not_outlive_the_call),
        cmocka_unit_test(occluders_take_at_most_48_bytes_a_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
