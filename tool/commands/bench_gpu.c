/* `bench` on a GPU back end: the device's own clock times each pass. */
#include "backend.h"
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_PASSES = 3,
    MOST_ROWS = 64,
    ROW_CULLING = 0,
    ROW_RECORDING,
    FIRST_LAP_ROW
};

typedef struct measures {
    const char *names[MOST_ROWS];
    uint32_t row_count, passes;
    double (*least)[MOST_ROWS]; /* for each frame */

    /* Summed over the frames of the last pass. */
    tally kept;
    double draw_calls, dispatches, bytes, uploaded_bytes;
    viscull_gpu_stats last;
} measures;

static uint32_t find_row(measures *found, const char *name) {
    uint32_t row = FIRST_LAP_ROW;
    while (row < found->row_count && strcmp(found->names[row], name) != 0)
        row++;
    if (row == found->row_count && row < MOST_ROWS)
        found->names[found->row_count++] = name;
    return row;
}

static void note_times(measures *found, const job *work, const frame *culled, bool is_first) {
    double ms[MOST_ROWS + 1] = {
        [ROW_CULLING] = culled->ms, [ROW_RECORDING] = culled->gpu.record_ms};
    gfx_lap laps[GFX_MOST_LAPS];
    uint32_t count = gfx_get_laps(work->gpu->device, laps);
    for (uint32_t i = 0; i < count; i++)
        ms[find_row(found, laps[i].name)] += laps[i].ms;
    double *least = found->least[culled->number];
    for (uint32_t row = 0; row < MOST_ROWS; row++)
        least[row] = is_first ? ms[row] : lesser(least[row], ms[row]);
}

static void note_counts(measures *found, const frame *culled) {
    found->last = culled->gpu.stats;
    tally_add(&found->kept, culled);
    found->draw_calls += found->last.draw_calls;
    found->dispatches += found->last.dispatches;
    found->uploaded_bytes += (double)found->last.uploaded_bytes;
    found->bytes += (double)culled->gpu.bytes;
}

/* The last view comes first too, so that no frame that counts uploads the scene. */
static bool measure(measures *found, job *work, failure *why) {
    frame culled;
    if (!job_cull(work, work->frame_count - 1, &culled, why))
        return false;
    for (uint32_t pass = 0; pass < found->passes; pass++) {
        console_progress("timing", pass, found->passes);
        for (uint32_t number = 0; number < work->frame_count; number++) {
            if (!job_cull(work, number, &culled, why))
                return false;
            note_times(found, work, &culled, pass == 0);
            if (pass + 1 == found->passes)
                note_counts(found, &culled);
        }
    }
    return true;
}

static double mean_ms(const measures *found, uint32_t row) {
    double sum = 0;
    for (uint32_t number = 0; number < found->kept.frames; number++)
        sum += found->least[number][row];
    return sum / found->kept.frames;
}

/* NaN, which JSON gets as null, if nothing was drawn. */
static double bytes_per_triangle(const measures *found) {
    return found->kept.triangles > 0 ? found->bytes / found->kept.triangles : NAN;
}

static void print_json(const job *work, const measures *found) {
    double frames = work->frame_count;
    cJSON *line = bench_start_json(work, &found->kept, found->passes);
    cJSON_AddStringToObject(line, "device", gfx_get_info(work->gpu->device)->name);
    cJSON_AddBoolToObject(line, "multi_draw", found->last.limits.multi_draw > 1);
    cJSON_AddBoolToObject(line, "draw_count", found->last.limits.draw_count);
    cJSON_AddNumberToObject(line, "device_bytes", (double)found->last.device_bytes);
    cJSON_AddNumberToObject(line, "draw_calls", found->draw_calls / frames);
    cJSON_AddNumberToObject(line, "dispatches", found->dispatches / frames);
    cJSON_AddNumberToObject(line, "uploaded_bytes", found->uploaded_bytes / frames);
    cJSON_AddNumberToObject(line, "bytes_per_triangle", bytes_per_triangle(found));
    cJSON_AddNumberToObject(line, "ms", mean_ms(found, ROW_CULLING));
    cJSON_AddNumberToObject(line, "record_ms", mean_ms(found, ROW_RECORDING));
    cJSON *stages = cJSON_AddObjectToObject(line, "stages");
    for (uint32_t row = FIRST_LAP_ROW; row < found->row_count; row++)
        cJSON_AddNumberToObject(stages, found->names[row], mean_ms(found, row));
    json_print(line);
}

static void print_text(const job *work, const measures *found) {
    const viscull_gpu_limits *limits = &found->last.limits;
    double frames = work->frame_count;
    console_print("device           %s", gfx_get_info(work->gpu->device)->name);
    console_print("draws            %s", limits->draw_count       ? "multi-draw with a count"
                                         : limits->multi_draw > 1 ? "multi-draw"
                                                                  : "one command a call");
    bench_print_setup(work, found->passes);
    console_print("device memory    %.2f MiB", (double)found->last.device_bytes / MEBIBYTE);
    console_print("a frame          %.1f dispatches, %.1f draw calls, %.0f bytes uploaded",
                  found->dispatches / frames, found->draw_calls / frames,
                  found->uploaded_bytes / frames);
    if (found->kept.triangles > 0)
        console_print("culling moves    %.1f bytes for each triangle drawn",
                      bytes_per_triangle(found));
    console_blank_line();
    console_print("%-24s %10s", "pass", "ms a frame");
    for (uint32_t row = FIRST_LAP_ROW; row < found->row_count; row++)
        console_print("%-24s %10.3f", found->names[row], mean_ms(found, row));
    if (gfx_get_info(work->gpu->device)->has_clock)
        console_print("%-24s %10.3f", "all culling", mean_ms(found, ROW_CULLING));
    console_print("%-24s %10.3f", "recording, on the CPU", mean_ms(found, ROW_RECORDING));
    console_blank_line();
    bench_print_saving(work, &found->kept);
}

exit_status bench_gpu(job *work, failure *why) {
    measures found = {.row_count = FIRST_LAP_ROW,
                      .passes = work->asked->passes ? work->asked->passes : DEFAULT_PASSES,
                      .least = allocate(work->frame_count, sizeof *found.least)};
    work->purpose = JOB_TIMES;
    bool ok = job_prepare(work, why) && measure(&found, work, why);
    if (ok)
        (work->asked->json ? print_json : print_text)(work, &found);
    free(found.least);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}
