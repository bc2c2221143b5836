/* Cluster culling and index compaction, into pulled draws. */
#include "culler.h"
#include "rival.h"
#include "shaders.h"
#include "workloads.h"

enum {
    VIEW_COUNT = 2
};

static const struct {
    uint32_t percent;
    lens (*optics)(const patches *field);
} outlooks[VIEW_COUNT] = {{10, patches_view_from_side}, {100, patches_view_from_front}};

/* What no compactor can avoid: 32 bytes of bounds, cone and range for each cluster, then for each
 * index of a visible one a byte read and four written. */
static size_t needed_bytes(const patches *field, uint32_t indices) {
    return sizeof(patch_record) * field->count + (1 + sizeof(uint32_t)) * indices;
}

/* Unlike the plain kernel, a whole frame also culls and sorts objects, and writes commands. */
typedef struct timings {
    row frame, own_passes;
} timings;

static void time_library(session *bench, variant kind, const patches *field,
                         timings found[VIEW_COUNT]) {
    static const char *const own_passes[] = {"clusters", "indices", NULL};
    static const uint8_t bucket_flags[] = {VISCULL_BUCKET_ALPHA_TESTED};
    viscull_gpu_desc desc = {
        .bucket_flags = bucket_flags, .bucket_count = 1, .can_pull = true, .clusters = true};
    culler *library = culler_create(bench, kind, field->scene, desc);
    for (int view = 0; view < VIEW_COUNT; view++) {
        library->optics = outlooks[view].optics(field);
        viscull_gpu_result counted = culler_count(library);
        row *frame = &found[view].frame;
        *frame = culler_time(library);
        frame->kept = (uint32_t)counted.clusters.kept;
        frame->triangles = counted.triangles;
        frame->bytes = (double)counted.bytes;
        found[view].own_passes = culler_time_span(library, own_passes);
        found[view].own_passes.contender = "its passes over clusters alone";
    }
    culler_destroy(library);
}

void run_clusters(session *bench, const patches *field) {
    timings ours[MOST_VARIANTS][VIEW_COUNT] = {0};
    for (uint32_t i = 0; i < bench->variant_count; i++)
        time_library(bench, bench->variants[i], field, ours[i]);

    rival plain = rival_create(
        bench, &(rival_desc){.name = "a workgroup for each cluster",
                             .kernel = &compact_comp,
                             .groups = field->count,
                             .result_bytes = sizeof(uint32_t) * field->index_count,
                             .inputs = {{field->records, sizeof *field->records * field->count},
                                        {field->corners, field->corner_bytes}}});
    for (int view = 0; view < VIEW_COUNT; view++) {
        uint32_t percent = outlooks[view].percent;
        report_workload(bench, "%u clusters, %u%% visible", field->count, percent);
        lens optics = outlooks[view].optics(field);
        row theirs = rival_time(&plain, &optics, NULL);
        size_t bytes = needed_bytes(field, plain.counts[0]);
        theirs.triangles = plain.counts[0] / 3;
        theirs.bytes = (double)bytes;
        for (uint32_t i = 0; i < bench->variant_count; i++) {
            const row *timed = &ours[i][view].frame;
            report_row(bench, timed);
            report_row(bench, &ours[i][view].own_passes);
            expect_count(bench, "clusters", timed->kept, field->count * percent / 100.0, 0);
            expect_count(bench, "triangles", timed->triangles, theirs.triangles, 0);
        }
        report_row(bench, &theirs);
        row copy = time_plain_copy(bench, bytes);
        report_row(bench, &copy);
    }
    rival_destroy(&plain);
}
