/* Runs the table on the CPU: on every instruction set, in each sample mode that a row allows, and
 * with occlusion both always on and automatic, and with and without clusters. A row passes if all
 * its runs do. Then each row is run again, ten million units from the origin. */
#include "host.h"
#include "setup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STILL_FRAMES 10
#define FRAMES_TO_DROP 2 /* a hidden object may be kept in this many */
#define SWAYING_FRAMES 100
#define HYSTERESIS 0.1f
#define FAR_AWAY 10000000.3
#define GUARD 0xDEADBEEFu
#define GUARD_SLOTS 1024

typedef struct trial {
    const hard_case *row;
    int box;
    viscull_view_desc settings;
    convention style;
    case_scene set;
    uint32_t frame; /* since the last change */
    bool failed;
} trial;

/* Only a run's first fault is printed. */
static void check(trial *run, bool holds, const char *fault) {
    if (holds || run->failed)
        return;
    printf("%s, box %d, %s, samples %u, %s%s, depth %d%s%s, frame %u: %s\n", run->row->name,
           run->box, viscull_simd_name(run->settings.simd), run->settings.samples,
           run->settings.occlusion == VISCULL_OCCLUSION_AUTO ? "auto" : "raster",
           run->settings.clusters ? ", clusters" : "", run->style.depth,
           run->style.infinite ? ", infinite" : "", run->style.flip_y ? ", Y flipped" : "",
           run->frame, fault);
    run->failed = true;
}

static void check_fates(trial *run, const viscull_result *result, bool sequel) {
    uint32_t *listed = allocate(run->set.count, sizeof *listed);
    for (uint32_t i = 0; i < result->count; i++) {
        const case_object *object = run->set.instances[result->user[i]].source;
        check(run, ++listed[result->user[i]] == 1, "an object is listed twice");
        check(run, result->lod[i] == object->lod, "an object is at the wrong LOD");
    }
    bool *drawn = allocate(run->set.count, sizeof *drawn);
    for (uint32_t i = 0; i < result->range_count; i++)
        drawn[result->user[result->ranges[i].place]] = true;
    for (uint32_t id = 0; id < run->set.count; id++) {
        const case_object *object = run->set.instances[id].source;
        fate due = sequel ? object->then : object->first;
        check(run, due != KEEP || listed[id], "an object that must be kept was dropped");
        check(run, due != KEEP || drawn[id] || !run->settings.clusters,
              "an object that must be kept has no triangles left");
        check(run, due != DROP || !listed[id] || run->frame < FRAMES_TO_DROP,
              "an object that must be dropped was kept");
    }
    free(drawn);
    free(listed);
}

/* ---- Lists in the caller's memory ----------------------------------------------------------- */

static uint32_t *guarded_list(uint32_t room) {
    uint32_t *list = allocate(room + GUARD_SLOTS, sizeof *list);
    for (uint32_t i = 0; i < room + GUARD_SLOTS; i++)
        list[i] = GUARD;
    return list;
}

static void check_list(trial *run, const uint32_t *list, viscull_status status, uint32_t count) {
    uint32_t room = *run->row->room;
    check(run, status == (count > room ? VISCULL_ERROR_OVERFLOW : VISCULL_OK),
          "the status does not say whether the list had room");
    for (uint32_t i = room; i < room + GUARD_SLOTS; i++)
        check(run, list[i] == GUARD, "a list was written past its end");
}

static void check_copy(trial *run, const viscull_result *result) {
    uint32_t *list = guarded_list(*run->row->room);
    viscull_status status = viscull_result_copy(result, list, NULL, *run->row->room);
    check_list(run, list, status, result->count);
    if (status == VISCULL_OK)
        check(run, memcmp(list, result->user, result->count * sizeof *list) == 0,
              "the copy differs from the result");
    free(list);
}

/* A query knows nothing of occlusion, and these rows have all their objects in view. */
static void check_query(trial *run, const viscull_camera *camera) {
    viscull_frustum frustum;
    REQUIRE(viscull_frustum_from_camera(camera, run->style.depth, &frustum));
    viscull_query query = {.frustum = &frustum, .simd = run->settings.simd};
    uint32_t *list = guarded_list(*run->row->room), count = 0;
    viscull_status status =
        viscull_scene_query(run->set.scene, &query, list, *run->row->room, &count);
    check(run, count == run->set.count, "a query gives the wrong count");
    check_list(run, list, status, run->set.count);
    free(list);
}

/* ---- Frames --------------------------------------------------------------------------------- */

/* The row has one object. `start` is 1 to begin with the second camera. */
static void sway(trial *run, uint32_t start) {
    viscull_view *view;
    REQUIRE(viscull_view_create(run->set.scene, &run->settings, &view));
    uint32_t changes = 0, last = 0, finer = run->set.instances[0].source->lod;
    for (run->frame = 0; run->frame < SWAYING_FRAMES; run->frame++) {
        bool is_second = (start + run->frame) % 2;
        shot camera;
        host_camera given;
        case_camera_set(&given, &camera, run->row,
                        is_second ? &run->row->second : &run->row->camera, run->style);
        viscull_result result;
        REQUIRE(viscull_cull(view, &given.camera, &result));
        uint32_t lod = result.count == 1 ? result.lod[0] : VISCULL_MAX_LODS;
        check(run, lod == finer || lod == finer + 1, "a swaying object is gone, or at a wrong LOD");
        check(run, run->frame > 0 || lod == finer + is_second, "the sway crosses no threshold");
        changes += run->frame > 0 && lod != last;
        last = lod;
    }
    check(run, changes <= 1, "the LOD flickers");
    viscull_view_destroy(view);
}

static void cull(trial *run, viscull_view *view, const case_camera *described, bool sequel) {
    shot camera;
    host_camera given;
    case_camera_set(&given, &camera, run->row, described, run->style);
    viscull_result result;
    if (run->row->stereo) {
        shot second;
        host_camera right;
        case_camera_set(&right, &second, run->row, &run->row->second, run->style);
        REQUIRE(viscull_cull_stereo(view, &given.camera, &right.camera, &result));
    } else {
        REQUIRE(viscull_cull(view, &given.camera, &result));
    }
    check_fates(run, &result, sequel);
    if (run->row->room) {
        check_copy(run, &result);
        check_query(run, &given.camera);
    }
}

static bool passes(trial run) {
    const hard_case *row = run.row;
    run.set = case_scene_create(row, &row->boxes[run.box]);
    run.settings.depth = run.style.depth;
    viscull_view *view, *second = NULL;
    REQUIRE(viscull_view_create(run.set.scene, &run.settings, &view));
    if (row->sequel == SEQUEL_SECOND_VIEW)
        REQUIRE(viscull_view_create(run.set.scene, &run.settings, &second));

    for (run.frame = 0; run.frame < STILL_FRAMES; run.frame++) {
        cull(&run, view, &row->camera, false);
        if (second)
            cull(&run, second, &row->second, true);
    }
    if (row->sequel == SEQUEL_SWAY) {
        sway(&run, 0);
        sway(&run, 1);
    } else if (row->sequel != SEQUEL_NONE && !second) {
        case_scene_change(&run.set);
        for (run.frame = 0; run.frame <= FRAMES_TO_DROP; run.frame++)
            cull(&run, view, row->sequel == SEQUEL_CUT ? &row->second : &row->camera, true);
    }
    viscull_view_destroy(second);
    viscull_view_destroy(view);
    case_scene_destroy(&run.set);
    return !run.failed;
}

/* ---- Variants ------------------------------------------------------------------------------- */

static bool passes_in_each_convention(trial run) {
    bool ok = true;
    for (unsigned index = 0; index < 16; index++) {
        run.style = (convention){(viscull_depth)(VISCULL_DEPTH_ZERO_TO_ONE + index % 4), index & 4,
                                 index & 8};
        unsigned group = run.style.infinite ? INFINITE_CONVENTIONS : FINITE_CONVENTIONS;
        if (run.row->conventions ? run.row->conventions & group : index == 0)
            ok &= passes(run);
    }
    return ok;
}

static bool passes_in_each_mode(trial run) {
    bool ok = true;
    for (int automatic = 0; automatic < 2; automatic++) {
        run.settings.occlusion = automatic ? VISCULL_OCCLUSION_AUTO : VISCULL_OCCLUSION_RASTER;
        run.settings.samples = run.row->samples == SAMPLES_MSAA4 ? 4 : VISCULL_SAMPLES_ANY;
        ok &= passes_in_each_convention(run);
        run.settings.samples = 4;
        run.settings.sample_positions = stage_msaa4;
        if (run.row->samples == SAMPLES_MSAA4 ||
            (run.row->samples == SAMPLES_EVERY_MODE && automatic))
            ok &= passes_in_each_convention(run);
        run.settings.sample_positions = NULL;
        run.settings.samples = 1;
        if (run.row->samples == SAMPLES_EVERY_MODE)
            ok &= passes_in_each_convention(run);
    }
    return ok;
}

static bool row_passes(const hard_case *row, viscull_simd simd) {
    trial run = {.row = row,
                 .settings = {.lod = VISCULL_LOD_ERROR,
                              .lod_hysteresis = row->sequel == SEQUEL_SWAY ? HYSTERESIS : 0,
                              .simd = simd}};
    bool ok = true;
    for (; run.box < CASE_MAX_OBJECTS && row->boxes[run.box].shape != SHAPE_NONE; run.box++) {
        run.settings.clusters = VISCULL_CLUSTERS_OFF;
        ok &= row->needs_clusters || passes_in_each_mode(run);
        run.settings.clusters = VISCULL_CLUSTERS_RANGES;
        ok &= passes_in_each_mode(run);
    }
    return ok;
}

static bool passes_far_away(const hard_case *row) {
    hard_case moved = *row;
    moved.doubles = true;
    for (int axis = 0; axis < 3; axis++)
        moved.origin[axis] += axis == 1 ? -FAR_AWAY : FAR_AWAY;
    return row_passes(&moved, VISCULL_SIMD_BEST);
}

/* Name an instruction set to run only that one. */
int main(int count, char **arguments) {
    unsigned passed = 0, failed = 0;
    for (viscull_simd simd = VISCULL_SIMD_SCALAR; simd <= VISCULL_SIMD_WASM; simd++) {
        if (!viscull_simd_available(simd) ||
            (count > 1 && strcmp(arguments[1], viscull_simd_name(simd)) != 0))
            continue;
        printf("%zu rows on %s\n", hard_case_count, viscull_simd_name(simd));
        for (size_t i = 0; i < hard_case_count; i++)
            ++*(row_passes(&hard_cases[i], simd) ? &passed : &failed);
    }
    if (count == 1) {
        printf("%zu rows far from the origin\n", hard_case_count);
        for (size_t i = 0; i < hard_case_count; i++)
            ++*(passes_far_away(&hard_cases[i]) ? &passed : &failed);
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
