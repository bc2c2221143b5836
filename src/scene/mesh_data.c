#include "scene/mesh_data.h"

#include "raster/mesh_desc.h"

static size_t header_bytes(uint32_t lod_count, uint32_t part_count) {
    return sizeof(viscull_mesh_data) + lod_count * sizeof(vc_lod) +
           part_count * sizeof(viscull_part);
}

static bool build_lods(viscull_mesh_data *data, const viscull_mesh_desc *desc) {
    bool usable = vc_bounds_are_usable(vc_bounds_of_box(data->box));
    for (uint32_t i = 0; i < data->lod_count; i++) {
        viscull_lod given = vc_mesh_lod(desc, i);
        vc_lod *lod = &data->lods[i];
        lod->beyond = given.beyond;
        lod->error = given.error;
        lod->first_part = given.first_part;
        lod->part_count = given.part_count;
        if (!vc_clusters_build(&data->allocator, desc, given, usable, &lod->clusters))
            return false;
        if (usable &&
            !vc_occluder_build(&data->allocator, desc, i, &lod->occluder, &lod->opaque_triangles))
            return false;
    }
    return true;
}

static bool copy_indices(viscull_mesh_data *data, const viscull_mesh_desc *desc) {
    data->index_count = vc_mesh_index_count(desc);
    data->indices = vc_allocate(&data->allocator, data->index_count, sizeof *data->indices);
    for (uint32_t i = 0; data->indices && i < data->index_count; i++)
        data->indices[i] = desc->base_vertex + vc_mesh_index(desc, i);
    return data->indices;
}

viscull_status viscull_mesh_data_create(const viscull_allocator *allocator,
                                        const viscull_mesh_desc *desc, viscull_mesh_data **data) {
    if (!desc || !data)
        return VISCULL_ERROR_NULL;
    viscull_allocator chosen;
    viscull_box box;
    viscull_status status = vc_choose_allocator(allocator, &chosen);
    if (status == VISCULL_OK)
        status = vc_mesh_check(desc, &box);
    if (status != VISCULL_OK)
        return status;

    uint32_t lod_count = vc_mesh_lod_count(desc), part_count = vc_mesh_part_count(desc);
    viscull_mesh_data *made = vc_allocate_zeroed(&chosen, 1, header_bytes(lod_count, part_count));
    if (!made)
        return VISCULL_ERROR_MEMORY;
    *made = (viscull_mesh_data){.allocator = chosen,
                                .box = box,
                                .base_vertex = desc->base_vertex,
                                .base_index = desc->base_index,
                                .parts = (viscull_part *)(made->lods + lod_count),
                                .part_count = part_count,
                                .min_distance = desc->min_distance,
                                .max_distance = desc->max_distance,
                                .lod_count = lod_count};
    for (uint32_t i = 0; i < part_count; i++)
        made->parts[i] = vc_mesh_part(desc, i);
    if (!build_lods(made, desc) || (desc->keep_indices && !copy_indices(made, desc))) {
        viscull_mesh_data_destroy(made);
        return VISCULL_ERROR_MEMORY;
    }
    *data = made;
    return VISCULL_OK;
}

void viscull_mesh_data_destroy(viscull_mesh_data *data) {
    if (!data)
        return;
    viscull_allocator allocator = data->allocator;
    for (uint32_t i = 0; i < data->lod_count; i++) {
        vc_release(&allocator, data->lods[i].occluder);
        vc_clusters_release(&allocator, &data->lods[i].clusters);
    }
    vc_release(&allocator, data->indices);
    vc_release(&allocator, data);
}

void vc_mesh_data_add_stats(const viscull_mesh_data *data, viscull_scene_stats *stats) {
    stats->meshes++;
    stats->mesh_bytes +=
        header_bytes(data->lod_count, data->part_count) + data->index_count * sizeof *data->indices;
    for (const vc_lod *lod = data->lods; lod < data->lods + data->lod_count; lod++) {
        stats->mesh_bytes += vc_clusters_bytes(&lod->clusters);
        stats->occluder_triangles += lod->opaque_triangles;
        stats->occluder_patches += lod->occluder ? lod->occluder->patch_count : 0;
        stats->occluder_bytes += vc_occluder_bytes(lod->occluder);
    }
}
