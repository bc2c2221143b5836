/* Mirrors the meshes that are merged or pulled, as clusters with a byte for each corner. */
#include "gpu/half.h"
#include "gpu/mirror.h"

#define MOST_VERTICES (1u << VC_CORNER_BITS)
#define MOST_CORNERS (3 * VC_CLUSTER_TRIANGLES)
#define LOOKUP_SIZE (2 * MOST_VERTICES)

#define SNORM_ONE 32767
#define AXIS_ROUNDING 1e-4 /* more than 16 bits can turn a cone's axis */

/* As much of a cluster as the kernels take at once. The rest follows, with the same bounds. */
typedef struct piece {
    uint32_t vertices[MOST_VERTICES];
    uint8_t corners[MOST_CORNERS];
    uint32_t vertex_count, corner_count;
} piece;

static void cut_piece(const uint32_t *indices, uint32_t count, piece *made) {
    uint16_t lookup[LOOKUP_SIZE] = {0}; /* a place in `vertices`, plus one */
    *made = (piece){0};
    for (uint32_t i = 0; i < VC_MIN(count, MOST_CORNERS); i++) {
        if (i % 3 == 0 && made->vertex_count + 3 > MOST_VERTICES)
            return;
        uint32_t at = vc_hash(0, indices[i]) % LOOKUP_SIZE;
        while (lookup[at] && made->vertices[lookup[at] - 1] != indices[i])
            at = (at + 1) % LOOKUP_SIZE;
        if (!lookup[at]) {
            made->vertices[made->vertex_count++] = indices[i];
            lookup[at] = (uint16_t)made->vertex_count;
        }
        made->corners[made->corner_count++] = (uint8_t)(lookup[at] - 1);
    }
}

static uint32_t vertex_texels(const piece *p) {
    return vc_divide_up(p->vertex_count, 4);
}

static uint32_t corner_texels(const piece *p) {
    return vc_divide_up(p->corner_count, VC_TEXEL_BYTES);
}

/* ---- Bounds and cones ----------------------------------------------------------------------- */

/* Packs a box as parts of the mesh's, and returns how far rounding has moved its centre. */
static double pack_box(vc_bounds box, vc_bounds mesh, vc_texel *packed) {
    double moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        double scale = fmax(vc_component(mesh.extent, axis), FLT_MIN);
        double center = vc_component(vc_sub(box.center, mesh.center), axis) / scale;
        double extent = vc_component(box.extent, axis) / scale;
        double low = vc_half_below(fmax(center - extent, -1));
        double high = vc_half_above(fmin(center + extent, 1));
        packed->word[axis] = vc_half_bits(low) | vc_half_bits(high) << 16;
        moved += fabs((low + high) / 2 - center) * scale;
    }
    return moved;
}

static uint32_t pack_pair(double low, double high) {
    return (uint16_t)lround(low * SNORM_ONE) | (uint32_t)(uint16_t)lround(high * SNORM_ONE) << 16;
}

static vc_texel pack_cone(const vc_clusters *clusters, uint32_t index, double center_moved) {
    const vc_cone_pack *pack = clusters->cones ? &clusters->cones[index / 8] : NULL;
    uint32_t lane = index % 8;
    if (!pack || pack->cutoff[lane] + AXIS_ROUNDING >= 1)
        return (vc_texel){{0, pack_pair(0, 1)}};
    return (vc_texel){{pack_pair(pack->axis[0][lane], pack->axis[1][lane]),
                       pack_pair(pack->axis[2][lane], pack->cutoff[lane] + AXIS_ROUNDING),
                       vc_float_bits(vc_round_up(pack->slack[lane] + 2 * center_moved))}};
}

/* ---- A walk over a mesh's pieces, to measure it or to upload it ----------------------------- */

typedef struct walk {
    viscull_gpu *gpu;
    const viscull_mesh_data *data;
    vc_geometry *geometry;
    vc_bounds box;
    bool uploads;
    uint32_t pieces;
    uint64_t data_texels;
} walk;

static void put_words(const walk *w, uint32_t address, const void *words, uint32_t texels) {
    for (uint32_t i = 0; i < texels; i++) {
        vc_texel texel;
        memcpy(&texel, (const char *)words + i * sizeof texel, sizeof texel);
        vc_put_texel(w->gpu, VC_SHEET_GEOMETRY, address + i, texel);
    }
}

static void put_piece(const walk *w, const vc_clusters *clusters, uint32_t index, const piece *p) {
    uint32_t data =
        vc_cluster_address(w->geometry, w->geometry->cluster_count) + (uint32_t)w->data_texels;
    vc_texel record[2] = {{{0}}};
    if (clusters->boxes) {
        vc_bounds bounds = vc_pack_bounds(&clusters->boxes[index / 8], index % 8);
        record[1] = pack_cone(clusters, index, pack_box(bounds, w->box, &record[0]));
    }
    record[0].word[3] = data;
    record[1].word[3] = p->corner_count | vertex_texels(p) << 16;
    put_words(w, vc_cluster_address(w->geometry, w->pieces), record, 2);
    put_words(w, data, p->vertices, vertex_texels(p));
    put_words(w, data + vertex_texels(p), p->corners, corner_texels(p));
}

static void walk_cluster(walk *w, const vc_clusters *clusters, uint32_t index,
                         vc_run_of_clusters *run) {
    vc_cluster cluster = clusters->items[index];
    piece p;
    for (uint32_t done = 0; done < cluster.index_count; done += p.corner_count) {
        cut_piece(w->data->indices + cluster.first_index + done, cluster.index_count - done, &p);
        if (w->uploads)
            put_piece(w, clusters, index, &p);
        for (uint32_t i = 0; i < p.vertex_count; i++) {
            run->least_vertex = VC_MIN(run->least_vertex, p.vertices[i]);
            run->greatest_vertex = VC_MAX(run->greatest_vertex, p.vertices[i]);
        }
        run->count++;
        w->pieces++;
        w->data_texels += vertex_texels(&p) + corner_texels(&p);
    }
}

static void walk_mesh(walk *w) {
    vc_run_of_clusters *run = w->geometry->runs;
    for (const vc_lod *lod = w->data->lods; lod < w->data->lods + w->data->lod_count; lod++) {
        const vc_clusters *clusters = &lod->clusters;
        uint32_t index = 0;
        for (uint32_t part = lod->first_part; part < lod->first_part + lod->part_count; part++) {
            *run = (vc_run_of_clusters){.first = w->pieces, .least_vertex = UINT32_MAX};
            for (; index < clusters->count && clusters->items[index].part == part; index++)
                walk_cluster(w, clusters, index, run);
            run++;
        }
    }
}

static walk start_walk(viscull_gpu *gpu, uint32_t mesh) {
    return (walk){gpu, gpu->scene->meshes.items[mesh].data, &gpu->meshes.items[mesh].geometry,
                  .uploads = false};
}

static void measure(viscull_gpu *gpu, uint32_t mesh) {
    walk w = start_walk(gpu, mesh);
    size_t runs = 0;
    for (uint32_t i = 0; i < w.data->lod_count; i++)
        runs += w.data->lods[i].part_count;
    w.geometry->runs = vc_allocate(&gpu->scene->allocator, runs, sizeof *w.geometry->runs);
    if (!vc_gpu_allocated(gpu, w.geometry->runs))
        return;
    walk_mesh(&w);
    w.geometry->cluster_count = w.pieces;
    w.geometry->texels = 2 + 2 * (uint64_t)w.pieces + w.data_texels;
}

static void upload(viscull_gpu *gpu, uint32_t mesh) {
    walk w = start_walk(gpu, mesh);
    w.uploads = w.geometry->is_uploaded = true;
    w.geometry->address = gpu->geometry_end;
    gpu->geometry_end += (uint32_t)w.geometry->texels;

    float center[3], extent[3];
    vc_narrow_bounds(vc_bounds_of_box(w.data->box), center, extent);
    w.box = (vc_bounds){vc_widen(center), vc_widen(extent)};
    const vc_texel box[] = {vc_texel_of(w.box.center, 0), vc_texel_of(w.box.extent, 0)};
    put_words(&w, w.geometry->address, box, 2);
    walk_mesh(&w);
}

/* New meshes go after the old. When the sheet is full, all that are still needed are packed again,
 * with a quarter to spare. */
void vc_mirror_geometry(viscull_gpu *gpu) {
    uint64_t needed = 0, missing = 0;
    for (uint32_t i = 0; i < gpu->meshes.count; i++) {
        const vc_geometry *geometry = &gpu->meshes.items[i].geometry;
        if (!geometry->runs && vc_needs_geometry(gpu, i))
            measure(gpu, i);
        needed += geometry->texels;
        missing += geometry->is_uploaded ? 0 : geometry->texels;
    }
    vc_resource *sheet = &gpu->sheets[VC_SHEET_GEOMETRY].resource;
    bool repacks = !sheet->bytes || (gpu->geometry_end + missing) * VC_TEXEL_BYTES > sheet->bytes;
    if (repacks) {
        vc_fit_sheet(&gpu->planner, sheet, needed + (gpu->geometry_end ? needed / 4 : 0));
        gpu->geometry_end = 0;
    }
    for (uint32_t i = 0; i < gpu->meshes.count && !vc_gpu_has_failed(gpu); i++) {
        const vc_geometry *geometry = &gpu->meshes.items[i].geometry;
        if (geometry->runs && (repacks || !geometry->is_uploaded))
            upload(gpu, i);
    }
}
