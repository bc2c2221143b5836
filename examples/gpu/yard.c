#include "yard.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const float yard_colors[3][4] = {[BRICK] = {0.6f, 0.2f, 0.2f, 1},
                                 [WOOD] = {0.8f, 0.6f, 0.2f, 1},
                                 [GLASS] = {0.2f, 0.4f, 1, 0.5f}};

void require(bool is_so, const char *what) {
    if (!is_so) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

void check(viscull_status status) {
    require(status == VISCULL_OK, viscull_status_text(status));
}

/* A cube, then a square that faces +Z, in one vertex buffer and one index buffer. */
typedef struct shape {
    uint32_t base_vertex, vertex_count, base_index, index_count;
} shape;

static const shape cube = {0, 8, 0, 36}, square = {8, 4, 36, 6};

static void fill_buffers(yard_data *data) {
    static const uint16_t indices[YARD_INDICES] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1,
                                                   5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0,
                                                   3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 3, 0, 3, 2};
    memcpy(data->indices, indices, sizeof indices);
    for (uint32_t i = 0; i < YARD_VERTICES; i++) {
        for (int axis = 0; axis < (i < square.base_vertex ? 3 : 2); axis++)
            data->vertices[i][axis] = i >> axis & 1 ? INT16_MAX : -INT16_MAX;
    }
}

/* The library gets the positions as the shader will decode them, and where the host keeps them. */
static viscull_mesh add_mesh(viscull_scene *scene, const yard_data *data, shape form,
                             uint32_t material) {
    float positions[YARD_VERTICES][3];
    for (uint32_t i = 0; i < form.vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = (float)data->vertices[form.base_vertex + i][axis] / INT16_MAX;
    }
    viscull_mesh_desc desc = {.positions = positions,
                              .vertex_count = form.vertex_count,
                              .indices16 = data->indices + form.base_index,
                              .index_count = form.index_count,
                              .surface = material == GLASS ? VISCULL_SEE_THROUGH : VISCULL_OPAQUE,
                              .sides = VISCULL_FRONT_CCW,
                              .bucket = material,
                              .base_vertex = form.base_vertex,
                              .base_index = form.base_index};
    viscull_mesh mesh;
    check(viscull_mesh_add(scene, &desc, &mesh));
    return mesh;
}

static void add_object(viscull_scene *scene, yard_data *data, uint32_t user, viscull_mesh mesh,
                       const float center[3], float half_size, float brightness) {
    float transform[16] = {[15] = 1};
    for (int axis = 0; axis < 3; axis++) {
        data->objects[user].center[axis] = transform[12 + axis] = center[axis];
        data->objects[user].half_size[axis] = transform[5 * axis] = half_size;
    }
    data->objects[user].brightness = brightness;
    viscull_object_desc desc = {.mesh = mesh, .transform = transform, .user = user};
    check(viscull_object_add(scene, &desc, &(viscull_object){0}));
}

viscull_scene *yard_create(yard_data *data) {
    *data = (yard_data){.indices = {0}};
    fill_buffers(data);
    viscull_scene *scene;
    check(viscull_scene_create(&(viscull_scene_desc){0}, &scene));
    viscull_mesh wall = add_mesh(scene, data, square, BRICK);
    viscull_mesh crate = add_mesh(scene, data, cube, WOOD);
    viscull_mesh pane = add_mesh(scene, data, square, GLASS);

    uint32_t user = 0;
    add_object(scene, data, user++, wall, (float[]){-4, 0, -5}, 4, 1);
    add_object(scene, data, user++, pane, (float[]){1, 0, -3}, 0.5f, 1);
    add_object(scene, data, user++, pane, (float[]){1.3f, 0, -4}, 1, 0.2f);
    for (int y = -4; y <= 4; y += 2) {
        for (int x = -7; x <= 7; x += 2)
            add_object(scene, data, user++, crate, (float[]){(float)x, (float)y, -10}, 0.5f,
                       y < 0 ? 0.5f : 1);
    }
    return scene;
}

/* At the pixel that shows the point (x, y, -10). */
static bool shows(const uint8_t *pixels, int x, int y, const float color[3]) {
    int column = YARD_PIXELS * (10 + x) / 20, row = YARD_PIXELS * (10 + y) / 20;
    const uint8_t *pixel = pixels + 4 * (row * YARD_PIXELS + column);
    for (int i = 0; i < 3; i++) {
        if (fabsf((float)pixel[i] - 255 * color[i]) > 2)
            return false;
    }
    return true;
}

void yard_check(const uint8_t *pixels, bool is_top_row_first, viscull_gpu_view *view) {
    const float *wood = yard_colors[WOOD], *glass = yard_colors[GLASS];
    float dark_wood[3], tinted[3];
    for (int i = 0; i < 3; i++) {
        dark_wood[i] = wood[i] / 2;
        tinted[i] = glass[i] / 2 + 0.2f * glass[i] / 4 + wood[i] / 4;
    }
    int up = is_top_row_first ? -1 : 1;
    require(shows(pixels, -5, 0, yard_colors[BRICK]), "the wall shows");
    require(shows(pixels, 7, 4 * up, wood), "a high crate shows");
    require(shows(pixels, 7, -4 * up, dark_wood), "a low crate shows");
    require(shows(pixels, 3, 0, tinted), "a crate shows through both panes, in their order");

    viscull_gpu_result result;
    check(viscull_gpu_read(view, &result));
    printf("%u drawn, %u occluded\n", result.count, result.culled.occluded);
    require(result.culled.occluded >= 15, "the wall hides the crates that are well behind it");
}
