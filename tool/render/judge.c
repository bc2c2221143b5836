#include "judge.h"

#include "measure.h"

#include <stdlib.h>

/* At a distance this close to a threshold, either LOD is right. */
#define LOD_TIE 1e-5

typedef struct object_facts {
    double distance;
    uint8_t lod;
    bool left_out; /* of the unculled picture: too small, or hidden by the user */
    bool hidden;
    uint32_t shows_at; /* a bit for each sample of the pattern */
    region shows_in;
    uint16_t *triangle_shows_at; /* the same bits for each triangle; null if none shows */

    /* Of the cull being judged. */
    bool kept;
    portion drawn;
    uint32_t missed_at; /* the samples at which a triangle that is not drawn shows */
    wrong_cull loss;
} object_facts;

typedef struct hidden_cluster {
    uint32_t object, part, first_index;
} hidden_cluster;

/* A sample that a dropped triangle owns or tints. */
typedef struct claim {
    uint32_t object, x, y;
} claim;

struct judge {
    const model *scene;
    judge_rules rules;
    raster target;
    object_facts *facts;
    wrong_cull *wrong;
    hidden_cluster *hidden_clusters;
    size_t hidden_cluster_count;

    claim *claims; /* grouped by object */
    size_t claim_count;
    uint32_t *marks; /* for each pixel, the last `mark` that a scan left there */
    uint32_t mark;
    uint32_t scanned; /* the object whose spans are being visited */
    uint32_t sample_bit;
};

static region region_union(region a, region b) {
    if (a.x0 >= a.x1)
        return b;
    return (region){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                    a.y1 > b.y1 ? a.y1 : b.y1};
}

static const model_mesh *mesh_of(const judge *referee, uint32_t id) {
    return &referee->scene->meshes[referee->scene->objects[id].mesh];
}

static model_presence presence_of(const judge *referee, uint32_t id) {
    return referee->scene->objects[id].presence;
}

static void draw_object(judge *referee, uint32_t id, portion drawn) {
    const uint32_t first_range[] = {0, drawn.range_count};
    raster_draw(&referee->target, referee->scene,
                (draw_list){&id, &drawn.lod, 1, drawn.ranges, first_range});
}

static void draw_unculled(judge *referee, sample at, region window) {
    raster_begin(&referee->target, at, window);
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        if (!referee->facts[id].left_out)
            draw_object(referee, id, (portion){.lod = referee->facts[id].lod});
}

static void draw_kept(judge *referee, sample at, region window) {
    raster_begin(&referee->target, at, window);
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        if (referee->facts[id].kept)
            draw_object(referee, id, referee->facts[id].drawn);
}

static bool goes_by_error(const judge *referee, const model_mesh *mesh) {
    return referee->rules.lods && mesh->lods[mesh->lod_count - 1].error > 0;
}

static void scan(judge *referee, uint32_t id, part_filter filter, span_visitor *visit) {
    referee->scanned = id;
    referee->mark++;
    raster_scan(&referee->target, mesh_of(referee, id), (portion){.lod = referee->facts[id].lod},
                referee->scene->objects[id].transform, filter, visit, referee);
}

/* ---- The unculled picture ------------------------------------------------------------------- */

static void measure_objects(judge *referee) {
    mat4 eye_to_world = mat4_inverse(referee->target.world_to_eye);
    for (uint32_t id = 0; id < referee->scene->object_count; id++) {
        const model_mesh *mesh = mesh_of(referee, id);
        const double *transform = referee->scene->objects[id].transform;
        object_facts *facts = &referee->facts[id];
        if (referee->rules.lod_by_distance)
            facts->distance = measure_distance(&eye_to_world, mesh, transform);
        facts->lod = goes_by_error(referee, mesh) ? referee->rules.lods[id]
                                                  : measure_lod(mesh, facts->distance);
        double least = referee->rules.min_pixels;
        facts->left_out =
            presence_of(referee, id) == PRESENCE_HIDDEN ||
            (least > 0 && !(measure_pixels(&referee->target, mesh, transform) >= least));
    }
}

static void note_showing(judge *referee, uint32_t id, uint32_t first_index, region pixels) {
    object_facts *facts = &referee->facts[id];
    if (!facts->triangle_shows_at)
        facts->triangle_shows_at =
            allocate(mesh_of(referee, id)->index_count / 3, sizeof(uint16_t));
    facts->triangle_shows_at[first_index / 3] |= (uint16_t)referee->sample_bit;
    facts->shows_at |= referee->sample_bit;
    facts->shows_in = region_union(facts->shows_in, pixels);
}

static void note_owners(judge *referee) {
    const raster *target = &referee->target;
    for (uint32_t y = 0; y < target->height; y++) {
        const uint32_t *owners = target->owner + (size_t)y * target->width;
        const uint32_t *triangles = target->owning_triangle + (size_t)y * target->width;
        for (uint32_t start = 0, end = 0; start < target->width; start = end) {
            while (end < target->width && owners[end] == owners[start] &&
                   triangles[end] == triangles[start])
                end++;
            if (owners[start] != RASTER_NOBODY)
                note_showing(referee, owners[start], triangles[start],
                             (region){start, y, end, y + 1});
        }
    }
}

static void note_tint(void *context, const span *run) {
    judge *referee = context;
    for (uint32_t x = run->x0; x < run->x1; x++) {
        if (span_depth(run, x) <= referee->target.depth[run->row + x]) {
            note_showing(referee, referee->scanned, run->first_index,
                         (region){x, run->y, run->x1, run->y + 1});
            return;
        }
    }
}

static void find_visible(judge *referee, uint32_t index) {
    draw_unculled(referee, referee->rules.samples.samples[index],
                  raster_viewport(&referee->target));
    referee->sample_bit = 1u << index;
    note_owners(referee);
    for (uint32_t id = 0; id < referee->scene->object_count; id++) {
        bool is_ghost = presence_of(referee, id) == PRESENCE_GHOST;
        if (!referee->facts[id].left_out)
            scan(referee, id, is_ghost ? PARTS_ALL : PARTS_SEE_THROUGH, note_tint);
    }
}

static void find_hidden_clusters(judge *referee, uint32_t id, draw_range part) {
    const model_mesh *mesh = mesh_of(referee, id);
    for (uint32_t at = part.first_index; at < part.first_index + part.index_count;) {
        model_cluster cluster = mesh->clusters[model_find_cluster(mesh, at)];
        if (measure_cluster_hidden(&referee->target, mesh, cluster,
                                   referee->scene->objects[id].transform)) {
            size_t count = referee->hidden_cluster_count++;
            referee->hidden_clusters =
                grow_by_one(referee->hidden_clusters, count, sizeof(hidden_cluster));
            referee->hidden_clusters[count] = (hidden_cluster){id, part.part, at};
        }
        at += cluster.index_count;
    }
}

static void find_hidden(judge *referee) {
    raster *target = &referee->target;
    sample center = pattern_center().samples[0];
    if (target->at.x != center.x || target->at.y != center.y)
        draw_unculled(referee, center, raster_viewport(target));
    for (uint32_t id = 0; id < referee->scene->object_count; id++) {
        if (presence_of(referee, id) == PRESENCE_HIDDEN)
            continue;
        const model_mesh *mesh = mesh_of(referee, id);
        const double *transform = referee->scene->objects[id].transform;
        referee->facts[id].hidden = measure_box_hidden(target, mesh, transform);
        if (mesh->cluster_count == 0 || raster_place_box(target, mesh, transform).outside)
            continue;
        portion whole = {.lod = referee->facts[id].lod};
        for (uint32_t i = 0; i < portion_range_count(mesh, whole); i++)
            find_hidden_clusters(referee, id, portion_range(mesh, whole, i));
    }
}

judge *judge_create(const model *scene, const shot *camera, const judge_rules *rules) {
    judge *referee = allocate(1, sizeof *referee);
    *referee = (judge){
        .scene = scene,
        .rules = *rules,
        .target = raster_create(camera),
        .facts = allocate(scene->object_count, sizeof(object_facts)),
        .wrong = allocate(scene->object_count, sizeof(wrong_cull)),
        .marks = allocate((size_t)camera->width * camera->height, sizeof(uint32_t)),
    };
    measure_objects(referee);
    for (uint32_t index = 0; index < rules->samples.count; index++)
        find_visible(referee, index);
    find_hidden(referee);
    return referee;
}

void judge_destroy(judge *referee) {
    if (!referee)
        return;
    raster_destroy(&referee->target);
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        free(referee->facts[id].triangle_shows_at);
    free(referee->facts);
    free(referee->hidden_clusters);
    free(referee->wrong);
    free(referee->marks);
    free(referee);
}

/* ---- Samples that a cull loses -------------------------------------------------------------- */

static bool is_drawn(const object_facts *facts, uint32_t part, uint32_t first_index) {
    return facts->kept && portion_has(facts->drawn, part, first_index);
}

static bool is_span_drawn(const judge *referee, const span *run) {
    uint32_t id = referee->scanned, part = (uint32_t)(run->part - mesh_of(referee, id)->parts);
    return is_drawn(&referee->facts[id], part, run->first_index);
}

static void add_claims(void *context, const span *run) {
    judge *referee = context;
    if (is_span_drawn(referee, run))
        return;
    for (uint32_t x = run->x0; x < run->x1; x++) {
        size_t pixel = run->row + x;
        if (span_depth(run, x) > referee->target.depth[pixel] ||
            referee->marks[pixel] == referee->mark)
            continue;
        referee->marks[pixel] = referee->mark;
        referee->claims = grow_by_one(referee->claims, referee->claim_count, sizeof(claim));
        referee->claims[referee->claim_count++] = (claim){referee->scanned, x, run->y};
    }
}

static void mark_in_front(void *context, const span *run) {
    judge *referee = context;
    if (is_span_drawn(referee, run))
        return;
    for (uint32_t x = run->x0; x < run->x1; x++)
        if (is_in_front(span_depth(run, x), referee->target.depth[run->row + x]))
            referee->marks[run->row + x] = referee->mark;
}

/* Only kept triangles can excuse a loss, or two dropped ones that tie would excuse each other. */
static void keep_claims_that_hold(judge *referee, sample at, region window) {
    draw_kept(referee, at, window);
    referee->scanned = RASTER_NOBODY;
    size_t holding = 0;
    for (size_t i = 0; i < referee->claim_count; i++) {
        claim lost = referee->claims[i];
        if (lost.object != referee->scanned)
            scan(referee, lost.object, PARTS_ALL, mark_in_front);
        if (referee->marks[(size_t)lost.y * referee->target.width + lost.x] == referee->mark)
            referee->claims[holding++] = lost;
    }
    referee->claim_count = holding;
}

/* Returns how many of the claims the host's rounding excuses, and leaves the rest. */
static size_t excuse_claims(judge *referee, sample at, region window) {
    pattern moved = pattern_seam(at);
    size_t made = referee->claim_count;
    for (uint32_t i = 0; i < moved.count && referee->claim_count > 0; i++)
        keep_claims_that_hold(referee, moved.samples[i], window);
    return made - referee->claim_count;
}

static bool is_missed(const object_facts *facts, uint32_t index) {
    return facts->missed_at >> index & 1;
}

/* Adds to each object's loss at one sample of the pattern, and returns the samples excused. */
static size_t count_losses(judge *referee, uint32_t index) {
    region window = {0};
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        if (is_missed(&referee->facts[id], index))
            window = region_union(window, referee->facts[id].shows_in);
    if (window.x0 == window.x1)
        return 0;

    sample at = referee->rules.samples.samples[index];
    draw_unculled(referee, at, window);
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        if (is_missed(&referee->facts[id], index))
            scan(referee, id, PARTS_ALL, add_claims);
    size_t excused = excuse_claims(referee, at, window);

    for (size_t i = 0; i < referee->claim_count; i++) {
        claim lost = referee->claims[i];
        wrong_cull *loss = &referee->facts[lost.object].loss;
        *loss = (wrong_cull){lost.object, loss->samples + 1, lost.x, lost.y,
                             referee->facts[lost.object].kept};
    }
    free(referee->claims);
    referee->claims = NULL;
    referee->claim_count = 0;
    return excused;
}

/* ---- The verdict ---------------------------------------------------------------------------- */

static bool is_lod_right(const judge *referee, uint32_t id, uint8_t lod) {
    const model_mesh *mesh = mesh_of(referee, id);
    const object_facts *facts = &referee->facts[id];
    if (!goes_by_error(referee, mesh))
        return lod >= measure_lod(mesh, facts->distance * (1 - LOD_TIE)) &&
               lod <= measure_lod(mesh, facts->distance * (1 + LOD_TIE));
    if (lod != facts->lod || lod == 0)
        return lod == facts->lod;
    double pixels =
        measure_magnification(&referee->target, mesh, referee->scene->objects[id].transform);
    return mesh->lods[lod].error * pixels <= referee->rules.lod_error * (1 + LOD_TIE);
}

/* In order, apart, and whole triangles of the LOD's parts. */
static bool are_ranges_right(const model_mesh *mesh, portion drawn) {
    const model_lod *level = &mesh->lods[drawn.lod];
    draw_range last = {level->first_part, 0, 0};
    for (uint32_t i = 0; i < drawn.range_count; i++) {
        draw_range range = drawn.ranges[i];
        if (range.part < last.part || range.part >= level->first_part + level->part_count)
            return false;
        const model_part *part = &mesh->parts[range.part];
        uint64_t from = (uint64_t)range.first_index - part->first_index;
        if (range.first_index < part->first_index || from % 3 || range.index_count % 3 ||
            from + range.index_count > part->index_count ||
            (range.part == last.part && range.first_index < last.first_index + last.index_count))
            return false;
        last = range;
    }
    return true;
}

static uint32_t find_missed(const judge *referee, uint32_t id) {
    const object_facts *facts = &referee->facts[id];
    const model_mesh *mesh = mesh_of(referee, id);
    portion whole = {.lod = facts->lod};
    uint32_t missed = 0;
    for (uint32_t i = 0; facts->shows_at && i < portion_range_count(mesh, whole); i++) {
        draw_range part = portion_range(mesh, whole, i);
        for (uint32_t at = part.first_index; at < part.first_index + part.index_count; at += 3)
            if (facts->triangle_shows_at[at / 3] && !is_drawn(facts, part.part, at))
                missed |= facts->triangle_shows_at[at / 3];
    }
    return missed;
}

/* Returns how many are at a wrong LOD. One that is not at the judge's is taken whole. */
static uint32_t note_kept(judge *referee, draw_list kept) {
    for (uint32_t id = 0; id < referee->scene->object_count; id++) {
        referee->facts[id].kept = false;
        referee->facts[id].loss = (wrong_cull){0};
    }
    uint32_t wrong_lods = 0;
    for (uint32_t i = 0; i < kept.count; i++) {
        uint32_t id = kept.objects[i];
        object_facts *facts = &referee->facts[id];
        portion drawn = draw_list_portion(kept, i);
        bool is_right =
            is_lod_right(referee, id, drawn.lod) && are_ranges_right(mesh_of(referee, id), drawn);
        wrong_lods += !is_right;
        facts->kept = true;
        facts->drawn = is_right && drawn.lod == facts->lod ? drawn : (portion){.lod = facts->lod};
    }
    for (uint32_t id = 0; id < referee->scene->object_count; id++)
        referee->facts[id].missed_at = find_missed(referee, id);
    return wrong_lods;
}

verdict judge_cull(judge *referee, draw_list kept) {
    verdict found = {.wrong = referee->wrong, .wrong_lods = note_kept(referee, kept)};
    for (uint32_t index = 0; index < referee->rules.samples.count; index++)
        found.excused_samples += count_losses(referee, index);
    for (uint32_t id = 0; id < referee->scene->object_count; id++) {
        const object_facts *facts = &referee->facts[id];
        if (facts->loss.samples > 0)
            referee->wrong[found.wrong_count++] = facts->loss;
        found.wrong_shows += facts->kept && presence_of(referee, id) == PRESENCE_HIDDEN;
        found.visible += facts->shows_at != 0;
        found.hidden += facts->hidden;
        found.hidden_culled += facts->hidden && !facts->kept;
    }
    for (; found.hidden_clusters < referee->hidden_cluster_count; found.hidden_clusters++) {
        hidden_cluster cluster = referee->hidden_clusters[found.hidden_clusters];
        found.hidden_clusters_culled +=
            !is_drawn(&referee->facts[cluster.object], cluster.part, cluster.first_index);
    }
    return found;
}
