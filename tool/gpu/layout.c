#include "layout.h"

#include <stdlib.h>
#include <string.h>

static bool is_identity(const double transform[16]) {
    for (int i = 0; i < 16; i++) {
        if (transform[i] != (i % 5 == 0))
            return false;
    }
    return true;
}

static void find_owners(uint32_t *owners, const model *scene) {
    bool *is_used = allocate(scene->mesh_count, sizeof *is_used);
    for (uint32_t id = 0; id < scene->object_count; id++) {
        const model_object *object = &scene->objects[id];
        bool owns = !is_used[object->mesh] && object->presence == PRESENCE_SOLID &&
                    is_identity(object->transform);
        owners[object->mesh] = owns ? id : LAYOUT_NO_OWNER;
        is_used[object->mesh] = true;
    }
    for (uint32_t i = 0; i < scene->mover_count; i++)
        owners[scene->objects[scene->movers[i].object].mesh] = LAYOUT_NO_OWNER;
    free(is_used);
}

static void describe_parts(const model_mesh *mesh, bool merged, const layout_desc *desc,
                           layout_material *looks) {
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        memcpy(looks[i].color, mesh->parts[i].color, sizeof looks[i].color);
        looks[i].double_sided = mesh->parts[i].double_sided;
        looks[i].merged = merged;
    }
    for (uint8_t lod = 0; desc->color_of_lod && lod < mesh->lod_count; lod++) {
        vec4 color = desc->color_of_lod(lod);
        const float rgb[] = {(float)color.x, (float)color.y, (float)color.z};
        for (uint32_t i = 0; i < mesh->lods[lod].part_count; i++)
            memcpy(looks[mesh->lods[lod].first_part + i].color, rgb, sizeof rgb);
    }
}

static int compare_materials(const void *first, const void *second) {
    const layout_material *a = first, *b = second;
    for (int i = 0; i < 4; i++) {
        if (a->color[i] != b->color[i])
            return a->color[i] < b->color[i] ? -1 : 1;
    }
    return 2 * (a->double_sided - b->double_sided) + (a->merged - b->merged);
}

static void number_materials(layout *placed, const layout_material *looks, size_t part_count) {
    layout_material *unique = placed->materials = duplicate(looks, part_count, sizeof *looks);
    qsort(unique, part_count, sizeof *unique, compare_materials);
    uint32_t count = 0;
    for (size_t i = 0; i < part_count; i++) {
        if (count == 0 || compare_materials(&unique[count - 1], &unique[i]) != 0)
            unique[count++] = unique[i];
    }
    for (size_t i = 0; i < part_count; i++) {
        const layout_material *found =
            bsearch(&looks[i], unique, count, sizeof *unique, compare_materials);
        placed->buckets[i] = (uint32_t)(found - unique);
    }
    placed->material_count = count;
    placed->bucket_flags = allocate(count, sizeof *placed->bucket_flags);
    for (uint32_t i = 0; i < count; i++)
        placed->bucket_flags[i] = unique[i].merged ? VISCULL_BUCKET_MERGED : 0;
}

bool layout_create(layout *placed, const model *scene, const layout_desc *desc, failure *why) {
    *placed = (layout){0};
    uint64_t vertices = 0, indices = 0, parts = 0;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        vertices += scene->meshes[i].vertex_count;
        indices += scene->meshes[i].index_count;
        parts += scene->meshes[i].part_count;
    }
    if (vertices > INT32_MAX || indices > INT32_MAX)
        return fail(why, "a GPU back end takes at most %d vertices, and as many indices",
                    INT32_MAX);

    placed->meshes = allocate(scene->mesh_count, sizeof *placed->meshes);
    placed->owners = allocate(scene->mesh_count, sizeof *placed->owners);
    placed->buckets = allocate(parts, sizeof *placed->buckets);
    for (uint32_t i = 0; i < scene->mesh_count; i++)
        placed->owners[i] = LAYOUT_NO_OWNER;
    if (desc->merges)
        find_owners(placed->owners, scene);

    layout_material *looks = allocate(parts, sizeof *looks);
    for (size_t i = 0, part = 0; i < scene->mesh_count; i++) {
        const model_mesh *mesh = &scene->meshes[i];
        placed->meshes[i] =
            (mesh_place){placed->vertex_count, placed->index_count, placed->buckets + part};
        describe_parts(mesh, placed->owners[i] != LAYOUT_NO_OWNER, desc, looks + part);
        placed->vertex_count += mesh->vertex_count;
        placed->index_count += mesh->index_count;
        part += mesh->part_count;
    }
    number_materials(placed, looks, parts);
    free(looks);
    return true;
}

void layout_free(layout *placed) {
    free(placed->meshes);
    free(placed->owners);
    free(placed->materials);
    free(placed->bucket_flags);
    free(placed->buckets);
    *placed = (layout){0};
}
