/* Where a model's meshes lie in one vertex buffer and one index buffer, and its materials. A
 * material's number is the library's bucket. */
#ifndef TOOL_GPU_LAYOUT_H
#define TOOL_GPU_LAYOUT_H

#include "render/algebra.h"
#include "stage.h"

#include <viscull/gpu.h>

#define LAYOUT_NO_OWNER UINT32_MAX

typedef struct layout_material {
    float color[4];
    bool double_sided;
    bool merged; /* of meshes that have an owner */
} layout_material;

typedef struct layout {
    mesh_place *meshes;
    uint32_t *owners; /* for each mesh: its one object, if that is solid and never transformed */
    layout_material *materials;
    uint8_t *bucket_flags; /* for each material, as in viscull_gpu_desc */
    uint32_t *buckets;     /* of all parts */
    uint32_t material_count, vertex_count, index_count;
} layout;

typedef struct layout_desc {
    bool merges;                       /* otherwise no mesh has an owner */
    vec4 (*color_of_lod)(uint8_t lod); /* null keeps the colours of the parts */
} layout_desc;

/* Call layout_free afterwards, whatever this returns. */
bool layout_create(layout *placed, const model *scene, const layout_desc *desc, failure *why);
void layout_free(layout *placed);

#endif
