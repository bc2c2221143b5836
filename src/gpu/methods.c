/* Decides how each part is drawn: instanced, merged or pulled. */
#include "base/sort.h"
#include "gpu/mirror.h"

/* Without multi-draw, instanced meshes get about this many calls before the rest are pulled. */
#define INSTANCED_CALLS 64u

static uint32_t bucket_flags(const viscull_gpu *gpu, uint32_t bucket) {
    return bucket < gpu->desc.bucket_count ? gpu->desc.bucket_flags[bucket] : 0;
}

static bool can_pull(const viscull_gpu *gpu, const viscull_mesh_data *data) {
    return gpu->desc.can_pull && data->indices;
}

static bool is_blended(const viscull_gpu *gpu, viscull_part part) {
    return part.surface == VISCULL_SEE_THROUGH &&
           !(bucket_flags(gpu, part.bucket) & VISCULL_BUCKET_ALPHA_TESTED);
}

/* Things in an order must all be in one draw: with a command each, or else in one list of indices.
 */
static uint32_t wanted_kind(const viscull_gpu *gpu, uint32_t mesh, viscull_part part,
                            bool special) {
    const viscull_mesh_data *data = gpu->scene->meshes.items[mesh].data;
    if (bucket_flags(gpu, part.bucket) & VISCULL_BUCKET_MERGED)
        return data->indices ? VC_KEY_MERGED : 0;
    bool is_pulled = special || is_blended(gpu, part)
                         ? !vc_has_multi_draw(gpu) && can_pull(gpu, data)
                         : gpu->meshes.items[mesh].is_pulled;
    return is_pulled ? VC_KEY_PULLED : 0;
}

/* The bits of a merged part's key, or 0 if its vertices are too far apart for an index. */
static uint32_t merged_window(const viscull_gpu *gpu, const vc_run_of_clusters *run) {
    uint32_t limit = gpu->planner.executor.limits.index, bits = gpu->page_bits + VC_CORNER_BITS - 1;
    uint32_t window = run->greatest_vertex <= limit ? 0 : run->least_vertex >> bits;
    bool fits = window < VC_KEY_WINDOWS && run->greatest_vertex - (window << bits) <= limit;
    return fits ? VC_KEY_MERGED | window << VC_KEY_WINDOW_SHIFT : 0;
}

uint32_t vc_part_key(const viscull_gpu *gpu, uint32_t mesh, viscull_part part,
                     const vc_run_of_clusters *run, bool special) {
    uint32_t kind = run ? wanted_kind(gpu, mesh, part, special) : 0;
    return (is_blended(gpu, part) ? VC_KEY_BLENDED : 0) | part.bucket << VC_KEY_BUCKET_SHIFT |
           (kind == VC_KEY_MERGED ? merged_window(gpu, run) : kind);
}

static uint64_t room_in_classes(const vc_gpu_mesh *mesh, uint32_t first, uint32_t end) {
    uint64_t room = 0;
    for (uint32_t style = first; style < end; style++)
        room += mesh->room[style];
    return room;
}

static uint64_t ordinary_room(const vc_gpu_mesh *mesh) {
    return room_in_classes(mesh, 0, VC_IS_GHOST);
}

bool vc_needs_geometry(const viscull_gpu *gpu, uint32_t index) {
    const viscull_mesh_data *data = gpu->scene->meshes.items[index].data;
    const vc_gpu_mesh *mesh = &gpu->meshes.items[index];
    bool has_special = room_in_classes(mesh, VC_IS_GHOST, VC_CLASSES);
    bool has_ordinary = ordinary_room(mesh);
    for (uint32_t i = 0; (has_special || has_ordinary) && i < data->part_count; i++)
        if ((has_special && wanted_kind(gpu, index, data->parts[i], true)) ||
            (has_ordinary && wanted_kind(gpu, index, data->parts[i], false)))
            return true;
    return false;
}

/* ---- Which meshes are pulled ---------------------------------------------------------------- */

/* A mesh that has outgrown its room once gets some to spare. */
static void fit_room(vc_gpu_mesh *mesh) {
    for (uint32_t style = 0; style < VC_CLASSES; style++) {
        uint32_t users = mesh->users[style], *room = &mesh->room[style];
        if (users > *room && *room)
            *room = users + users / 4;
        else if (users > *room || 2 * users < *room)
            *room = users;
    }
}

static bool wants_cluster_tests(const viscull_gpu *gpu, const viscull_mesh_data *data) {
    for (uint32_t i = 0; gpu->desc.clusters && i < data->lod_count; i++)
        if (data->lods[i].clusters.boxes)
            return true;
    return false;
}

/* The bytes of all its objects' indices, at their heaviest LOD. */
static uint64_t weight_of(const viscull_gpu *gpu, uint32_t index) {
    const viscull_mesh_data *data = gpu->scene->meshes.items[index].data;
    uint64_t most = 0;
    for (const vc_lod *lod = data->lods; lod < data->lods + data->lod_count; lod++) {
        uint64_t indices = 0;
        for (uint32_t i = 0; i < lod->part_count; i++)
            indices += data->parts[lod->first_part + i].index_count;
        most = VC_MAX(most, indices);
    }
    return sizeof(uint32_t) * most * ordinary_room(&gpu->meshes.items[index]);
}

static uint64_t calls_if_instanced(const vc_gpu_mesh *mesh, const viscull_mesh_data *data) {
    uint64_t parts = 0;
    for (uint32_t i = 0; i < data->lod_count; i++)
        parts += data->lods[i].part_count;
    return parts * ((mesh->room[0] > 0) + (mesh->room[VC_IS_MIRRORED] > 0));
}

/* Instancing saves most on the heaviest, so they take the spare calls, and give way to the budget.
 */
static void instance_heaviest(viscull_gpu *gpu, const vc_keyed *by_weight, uint32_t count) {
    uint64_t calls = 0, bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        vc_gpu_mesh *mesh = &gpu->meshes.items[by_weight[i].value];
        const viscull_mesh_data *data = gpu->scene->meshes.items[by_weight[i].value].data;
        uint64_t more = calls_if_instanced(mesh, data);
        mesh->is_pulled = wants_cluster_tests(gpu, data) || calls + more > INSTANCED_CALLS;
        calls += mesh->is_pulled ? 0 : more;
    }
    for (uint32_t i = count; i-- > 0;) {
        vc_gpu_mesh *mesh = &gpu->meshes.items[by_weight[i].value];
        bytes += mesh->is_pulled ? weight_of(gpu, by_weight[i].value) : 0;
        if (mesh->is_pulled && bytes > gpu->desc.index_budget) {
            mesh->is_pulled = false;
            gpu->stats.meshes_over_budget++;
        }
    }
}

void vc_choose_pulled_meshes(viscull_gpu *gpu) {
    const viscull_allocator *allocator = &gpu->scene->allocator;
    vc_keyed *shared = vc_allocate(allocator, 2 * (size_t)gpu->meshes.count, sizeof *shared);
    if (!vc_gpu_allocated(gpu, shared))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < gpu->meshes.count; i++) {
        vc_gpu_mesh *mesh = &gpu->meshes.items[i];
        const viscull_mesh_data *data = gpu->scene->meshes.items[i].data;
        fit_room(mesh);
        mesh->is_pulled = data && can_pull(gpu, data) &&
                          (wants_cluster_tests(gpu, data) || !vc_has_multi_draw(gpu));
        if (mesh->is_pulled && ordinary_room(mesh) > 1)
            shared[count++] = (vc_keyed){~vc_float_order((float)weight_of(gpu, i)), i};
    }
    vc_sort(shared, shared + count, count);
    gpu->stats.meshes_over_budget = 0;
    instance_heaviest(gpu, shared, count);
    vc_release(allocator, shared);
}
