/* All that is made from a mesh's triangles. It does not depend on a scene, and never changes. */
#ifndef VC_MESH_DATA_H
#define VC_MESH_DATA_H

#include "raster/occluder.h"
#include "scene/clusters.h"

typedef struct vc_lod {
    vc_occluder *occluder; /* null if nothing in it occludes */
    uint32_t opaque_triangles;
    float beyond, error;
    uint32_t first_part, part_count;
    vc_clusters clusters;
} vc_lod;

struct viscull_mesh_data {
    viscull_allocator allocator;
    viscull_box box;
    uint32_t *indices; /* null unless they were to be kept */
    uint32_t index_count, base_vertex, base_index;
    viscull_part *parts; /* with their defaults filled in; they follow `lods` in memory */
    uint32_t part_count;
    float min_distance, max_distance;
    uint32_t lod_count;
    vc_lod lods[];
};

void vc_mesh_data_add_stats(const viscull_mesh_data *data, viscull_scene_stats *stats);

#endif
