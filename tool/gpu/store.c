#include "store.h"

#include "render/picture.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ROW_BITS = 8,
    TEXELS_PER_OBJECT = 4
};

typedef struct material_block {
    _Alignas(16) float color[4];
    char padding[GFX_UNIFORM_SIZE - sizeof(float[4])];
} material_block;

static gfx_buffer *upload(gfx *device, const void *items, size_t count, size_t size) {
    gfx_buffer *buffer = gfx_buffer_create(device, count * size);
    gfx_buffer_write(device, buffer, items, count * size);
    return buffer;
}

static gfx_buffer *upload_materials(gfx *device, const layout *placed) {
    material_block(*blocks)[FINISH_COUNT] = allocate(placed->material_count, sizeof *blocks);
    for (uint32_t i = 0; i < placed->material_count; i++) {
        const float *color = placed->materials[i].color;
        const double alphas[] = {[FINISH_SOLID] = 1,
                                 [FINISH_GLASS] = picture_glass_alpha(color[3]),
                                 [FINISH_GHOST] = PICTURE_GHOST_ALPHA};
        for (int finish = 0; finish < FINISH_COUNT; finish++)
            blocks[i][finish] =
                (material_block){.color = {color[0], color[1], color[2], (float)alphas[finish]}};
    }
    gfx_buffer *buffer = upload(device, blocks, placed->material_count, sizeof *blocks);
    free(blocks);
    return buffer;
}

gfx_place store_material(const store *stored, uint32_t material, store_finish finish) {
    return (gfx_place){stored->materials,
                       ((size_t)material * FINISH_COUNT + finish) * sizeof(material_block)};
}

/* ---- Tables --------------------------------------------------------------------------------- */

static uint32_t rows_for(const store *stored, uint64_t texels) {
    return (uint32_t)((texels + (1u << stored->row_bits) - 1) >> stored->row_bits);
}

static gfx_image *create_table(gfx *device, const store *stored, uint64_t texels) {
    return gfx_image_create(device,
                            &(gfx_image_desc){.format = GFX_WORDS,
                                              .width = 1u << stored->row_bits,
                                              .height = rows_for(stored, texels ? texels : 1),
                                              .samples = 1});
}

static void upload_meshes(gfx *device, store *stored, const model *scene, const layout *placed) {
    uint32_t rows = rows_for(stored, placed->vertex_count);
    uint32_t(*table)[4] = allocate((size_t)rows << stored->row_bits, sizeof *table);
    float(*positions)[3] = allocate(placed->vertex_count, sizeof *positions);
    uint32_t *indices = allocate(placed->index_count, sizeof *indices);
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const model_mesh *mesh = &scene->meshes[i];
        mesh_place place = placed->meshes[i];
        for (uint32_t k = 0, vertex = place.base_vertex; k < mesh->vertex_count; k++, vertex++) {
            memcpy(positions[vertex], mesh->positions[k], sizeof *positions);
            memcpy(table[vertex], mesh->positions[k], sizeof *positions);
            table[vertex][3] = placed->owners[i];
        }
        for (uint32_t k = 0; k < mesh->index_count; k++)
            indices[place.base_index + k] = mesh->indices[k];
    }
    stored->vertices = create_table(device, stored, placed->vertex_count);
    gfx_image_write(device, stored->vertices, 0, rows, *table);
    stored->positions = upload(device, positions, placed->vertex_count, sizeof *positions);
    stored->indices = upload(device, indices, placed->index_count, sizeof *indices);
    free(indices);
    free(positions);
    free(table);
}

static void pack_transform(const double transform[16], uint32_t texels[TEXELS_PER_OBJECT][4]) {
    float rows[TEXELS_PER_OBJECT][4] = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            rows[row][column] = (float)transform[4 * column + row];
        store_split(transform[12 + row], &rows[row][3], &rows[3][row]);
    }
    memcpy(texels, rows, sizeof rows);
}

/* Uploads the rows that hold these entries. */
static void upload_entries(gfx *device, store *stored, const model *scene, uint32_t first,
                           uint32_t count) {
    uint32_t per_row = (1u << stored->row_bits) / TEXELS_PER_OBJECT, first_row = first / per_row;
    uint32_t rows = rows_for(stored, (uint64_t)(first + count) * TEXELS_PER_OBJECT) - first_row;
    uint32_t(*table)[TEXELS_PER_OBJECT][4] = allocate((size_t)rows * per_row, sizeof *table);
    uint32_t objects = scene->object_count, end = objects + scene->mover_count;
    for (uint32_t i = 0, entry = first_row * per_row; i < rows * per_row && entry < end;
         i++, entry++) {
        uint32_t id = entry < objects ? entry : scene->movers[entry - objects].object;
        pack_transform(scene->objects[id].transform, table[i]);
        table[i][3][3] = stored->entries[id];
    }
    gfx_image_write(device, stored->objects, first_row, rows, **table);
    free(table);
}

void store_follow_movers(gfx *device, store *stored, const model *scene) {
    if (scene->mover_count > 0)
        upload_entries(device, stored, scene, scene->object_count, scene->mover_count);
}

void store_move(gfx *device, store *stored, const model *scene, uint32_t first, uint32_t count) {
    upload_entries(device, stored, scene, first, count);
    store_follow_movers(device, stored, scene);
}

static uint32_t *assign_entries(const model *scene) {
    uint32_t *entries = allocate(scene->object_count, sizeof *entries);
    for (uint32_t id = 0; id < scene->object_count; id++)
        entries[id] = id;
    for (uint32_t i = 0; i < scene->mover_count; i++)
        entries[scene->movers[i].object] = scene->object_count + i;
    return entries;
}

store store_create(gfx *device, const model *scene, const layout *placed) {
    uint64_t object_texels =
        (uint64_t)(scene->object_count + scene->mover_count) * TEXELS_PER_OBJECT;
    uint64_t most = object_texels > placed->vertex_count ? object_texels : placed->vertex_count;
    store stored = {.row_bits = LEAST_ROW_BITS,
                    .materials = upload_materials(device, placed),
                    .entries = assign_entries(scene)};
    while (rows_for(&stored, most) > 1u << stored.row_bits)
        stored.row_bits++;
    upload_meshes(device, &stored, scene, placed);
    stored.objects = create_table(device, &stored, object_texels);
    store_move(device, &stored, scene, 0, scene->object_count);
    return stored;
}

void store_destroy(gfx *device, store *stored) {
    gfx_buffer_destroy(device, stored->positions);
    gfx_buffer_destroy(device, stored->indices);
    gfx_buffer_destroy(device, stored->materials);
    gfx_image_destroy(device, stored->objects);
    gfx_image_destroy(device, stored->vertices);
    free(stored->entries);
}
