#include "culler.h"

#include "stage.h"
#include "stopwatch.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_IN_FLIGHT = 2,
    RECORDINGS_A_RUN = 10
};

static void enter_pass(void *context, void *commands, const char *pass) {
    (void)commands;
    culler *library = context;
    bool is_in_span = false;
    for (const char *const *name = library->span; pass && name && *name; name++)
        is_in_span |= strcmp(pass, *name) == 0;
    if (library->marks_each)
        gfx_mark(library->bench->device, pass);
    else if (is_in_span != library->is_in_span)
        gfx_mark(library->bench->device, is_in_span ? library->span[0] : NULL);
    library->is_in_span = is_in_span;
    library->span_passes += is_in_span;
}

culler *culler_create(session *bench, variant kind, viscull_scene *scene, viscull_gpu_desc desc) {
    culler *library = allocate(1, sizeof *library);
    library->bench = bench;
    library->name = kind.name;
    desc.frames_in_flight = FRAMES_IN_FLIGHT;
    desc.limits = kind.limits;
    desc.profiler = (viscull_gpu_profiler){enter_pass, library};
    failure why;
    require(gfx_create_culler(bench->device, scene, &desc, &library->gpu, &why), &why);
    require_status(viscull_gpu_update(library->gpu, gfx_commands(bench->device)));
    session_finish(bench);
    return library;
}

void culler_destroy(culler *library) {
    viscull_gpu_destroy(library->gpu);
    free(library);
}

static void open_view(culler *library, bool reads_back) {
    viscull_gpu_view_desc desc = {.view = {.depth = STAGE_DEPTH, .lod = VISCULL_LOD_DISTANCE},
                                  .occlusion = library->depth ? VISCULL_GPU_OCCLUSION_PREPASS
                                                              : VISCULL_GPU_OCCLUSION_OFF,
                                  .readback = reads_back};
    require_status(viscull_gpu_view_create(library->gpu, &desc, &library->view));
}

static void record_frame(void *context) {
    culler *library = context;
    void *commands = gfx_commands(library->bench->device);
    viscull_camera camera = stage_camera(&library->optics);
    camera.lod_bias = library->lod_bias;
    viscull_gpu_draws draws;
    library->span_passes = 0;
    require_status(viscull_gpu_update(library->gpu, commands));
    require_status(viscull_gpu_cull(library->view, commands, &camera, library->depth, &draws));
}

viscull_gpu_result culler_count(culler *library) {
    viscull_gpu_result result;
    open_view(library, true);
    record_frame(library);
    session_finish(library->bench);
    require_status(viscull_gpu_read(library->view, &result));
    viscull_gpu_view_destroy(library->view);
    return result;
}

row culler_time(culler *library) {
    row timed = {.contender = library->name};
    open_view(library, false);
    time_whole(library->bench, record_frame, library, &timed);
    timed.dispatches = viscull_gpu_get_stats(library->gpu).dispatches;
    library->marks_each = true;
    time_passes(library->bench, record_frame, library, &timed);
    library->marks_each = false;
    viscull_gpu_view_destroy(library->view);
    return timed;
}

void culler_time_recording(culler *const pair[2], double ms[2]) {
    session *bench = pair[0]->bench;
    uint32_t runs = bench->runs * (gfx_get_info(bench->device)->is_software ? 1 : RECORDINGS_A_RUN);
    double *times[2];
    for (int i = 0; i < 2; i++) {
        times[i] = allocate(runs, sizeof *times[i]);
        open_view(pair[i], false);
    }
    for (uint32_t run = 0; run < runs; run++) {
        for (uint32_t turn = 0; turn < 2; turn++) {
            uint32_t i = (run + turn) % 2;
            record_frame(pair[i]);
            stopwatch watch = stopwatch_start();
            record_frame(pair[i]);
            times[i][run] = stopwatch_ms(watch);
        }
        session_finish(bench);
    }
    for (int i = 0; i < 2; i++) {
        ms[i] = median_of(times[i], runs);
        viscull_gpu_view_destroy(pair[i]->view);
        free(times[i]);
    }
}

row culler_time_span(culler *library, const char *const *span) {
    row spanned = {0};
    open_view(library, false);
    library->span = span;
    time_passes(library->bench, record_frame, library, &spanned);
    library->span = NULL;
    viscull_gpu_view_destroy(library->view);
    failure why;
    require(spanned.pass_count > 0 || fail(&why, "the library has no pass named %s", span[0]),
            &why);
    return (row){
        .contender = library->name, .ms = spanned.passes[0].ms, .dispatches = library->span_passes};
}
