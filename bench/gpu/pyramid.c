/* The depth pyramid alone, of a depth buffer that is filled once. */
#include "culler.h"
#include "shaders.h"
#include "workloads.h"

static gfx_image *draw_noise(session *bench, uint32_t width, uint32_t height) {
    gfx *device = bench->device;
    gfx_target_desc images = {
        .colors = {gfx_image_create(device, &(gfx_image_desc){GFX_COLOR, width, height, 1, true})},
        .depth = gfx_image_create(device, &(gfx_image_desc){GFX_DEPTH, width, height, 1, false})};
    gfx_target *target = gfx_target_create(device, &images);
    gfx_pipeline *pipeline =
        gfx_pipeline_create(device, &(gfx_pipeline_desc){.target = target,
                                                         .vertex = &screen_vert,
                                                         .fragment = &noise_frag,
                                                         .writes_depth = true});
    gfx_begin_pass(device, &(gfx_pass){.target = target, .clear = &(gfx_clear){.depth = 1}});
    gfx_bind(device, &(gfx_bindings){.pipeline = pipeline});
    gfx_draw_triangle(device);
    gfx_end_pass(device);
    session_finish(bench);
    gfx_pipeline_destroy(device, pipeline);
    gfx_target_destroy(device, target);
    gfx_image_destroy(device, images.colors[0]);
    return images.depth;
}

void run_pyramid(session *bench, const crowd *few, uint32_t width, uint32_t height) {
    static const char *const passes[] = {"pyramid_of_depth", "pyramid_of_level", NULL};
    gfx_image *noise = draw_noise(bench, width, height);
    viscull_depth_texture depth = {
        .texture = gfx_image_handle(bench->device, noise), .samples = 1, .bits = 32};
    size_t bytes = sizeof(float) * width * height;
    report_workload(bench, "The depth pyramid of %ux%u", width, height);
    for (uint32_t i = 0; i < bench->variant_count; i++) {
        culler *library =
            culler_create(bench, bench->variants[i], few->scene, (viscull_gpu_desc){0});
        library->optics = crowd_view_from_outside();
        library->optics.width = width;
        library->optics.height = height;
        library->depth = &depth;
        viscull_gpu_result counted = culler_count(library);
        row timed = culler_time_span(library, passes);
        timed.bytes = (double)bytes;
        report_row(bench, &timed);
        /* The noise is just beyond the near plane. */
        expect_count(bench, "occluded objects", counted.culled.occluded, few->count, 0);
        culler_destroy(library);
    }
    row read = time_plain_read(bench, bytes);
    report_row(bench, &read);
    gfx_image_destroy(bench->device, noise);
}
