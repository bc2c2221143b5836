#include "rig.h"

#include "sketch.h"

#include <stdio.h>

gfx *device;
failure why;
const viscull_gpu_limits baseline = VISCULL_GPU_BASELINE;

viscull_scene *shared_scene;
viscull_gpu *shared_gpus[RIG_KINDS];

static gfx_desc device_desc = {.validate = true};

bool rig_start(int count, char **arguments) {
    static const char *const names[] = {
        [GFX_VULKAN] = "vulkan", [GFX_WEBGPU] = "webgpu", [GFX_GL] = "gl",
        [GFX_GLES] = "gles",     [GFX_GL3] = "gl3",       [GFX_GLES3] = "gles3"};
    why = (failure){"name one API: vulkan, webgpu, gl, gles, gl3 or gles3"};
    for (size_t i = 0; count == 2 && i < COUNT_OF(names); i++) {
        if (strcmp(arguments[1], names[i]) == 0) {
            device_desc.api = (gfx_api)i;
            device = gfx_open(&device_desc, &why);
        }
    }
    puts(device ? gfx_get_info(device)->name : why.text);
    return device;
}

int rig_finish(int failures) {
    if (gfx_close(device, &why))
        return failures;
    puts(why.text);
    return failures + 1;
}

gfx_api rig_api(void) {
    return device_desc.api;
}

void rig_replace_device(void) {
    assert_done(gfx_close(device, &why));
    assert_done(device = gfx_open(&device_desc, &why));
}

viscull_gpu_desc rig_desc(rig_kind kind) {
    bool is_phone = kind == RIG_PHONE;
    return (viscull_gpu_desc){.frames_in_flight = 2,
                              .can_pull = is_phone,
                              .clusters = is_phone,
                              .limits = is_phone ? &baseline : NULL};
}

int rig_share(void **state) {
    (void)state;
    shared_scene = new_scene();
    for (rig_kind kind = 0; kind < RIG_KINDS; kind++) {
        viscull_gpu_desc desc = rig_desc(kind);
        assert_done(gfx_create_culler(device, shared_scene, &desc, &shared_gpus[kind], &why));
    }
    return 0;
}

int rig_stop_sharing(void **state) {
    (void)state;
    for (rig_kind kind = 0; kind < RIG_KINDS; kind++)
        viscull_gpu_destroy(shared_gpus[kind]);
    viscull_scene_destroy(shared_scene);
    return 0;
}

viscull_gpu_view_desc rig_view_desc(viscull_gpu_occlusion source, viscull_depth depth) {
    return (viscull_gpu_view_desc){.view = {.depth = depth},
                                   .occlusion = source,
                                   .ring = source == VISCULL_GPU_OCCLUSION_RASTER,
                                   .readback = true,
                                   .readback_capacity = UINT32_MAX};
}

viscull_gpu_view *rig_view(viscull_gpu *gpu, viscull_gpu_view_desc desc) {
    viscull_gpu_view *view;
    assert_ok(viscull_gpu_view_create(gpu, &desc, &view));
    return view;
}

void rig_place_mesh(viscull_scene *scene, viscull_mesh handle, const model *source,
                    const layout *placed, uint32_t index) {
    viscull_mesh_desc desc = stage_describe(&source->meshes[index]);
    mesh_place place = placed->meshes[index];
    for (uint32_t i = 0; i < desc.part_count; i++)
        ((viscull_part *)desc.parts)[i].bucket = place.buckets[i];
    desc.base_index = place.base_index;
    desc.base_vertex = place.base_vertex;
    desc.keep_indices = true;
    viscull_mesh_data *data;
    assert_ok(viscull_mesh_data_create(NULL, &desc, &data));
    assert_ok(viscull_mesh_replace(scene, handle, data));
    stage_free_description(&desc);
}

viscull_gpu_result rig_read(viscull_gpu_view *view) {
    viscull_gpu_result result;
    assert_done(gfx_finish(device, &why));
    assert_ok(viscull_gpu_read(view, &result));
    return result;
}

uint64_t rig_bytes(viscull_gpu_result result, const char *pass) {
    for (uint32_t i = 0; i < result.traffic_count; i++)
        if (strcmp(result.traffic[i].pass, pass) == 0)
            return result.traffic[i].bytes;
    return 0;
}

uint8_t *rig_lods(viscull_gpu_result result, uint32_t object_count) {
    uint8_t *lods = allocate(object_count, 1);
    for (uint32_t i = 0; i < result.listed; i++) {
        assert_true(result.visible[i].user < object_count && !lods[result.visible[i].user]);
        lods[result.visible[i].user] = (uint8_t)(result.visible[i].lod + 1);
    }
    return lods;
}

void assert_nothing_lost(renderer *drawing, const shot *camera, viscull_gpu_result result,
                         const uint8_t *lods, const bool *excused) {
    uint32_t count = drawing->scene->object_count, kept_count = 0;
    uint32_t *all = allocate(count, sizeof *all), *kept = allocate(count, sizeof *kept);
    uint8_t *drawn = rig_lods(result, count);
    for (uint32_t id = 0; id < count; id++) {
        all[id] = kept[kept_count] = id;
        kept_count += drawn[id] > 0;
        drawn[id] = drawn[id] ? drawn[id] - 1 : lods ? lods[id] : 0;
    }
    comparison found;
    assert_done(compare_pictures(drawing, camera, (draw_list){.objects = kept, .count = kept_count},
                                 (draw_list){.objects = all, .lods = drawn, .count = count}, &found,
                                 &why));
    for (uint32_t i = 0; i < found.wrong_count; i++) {
        const wrong_cull *w = &found.wrong[i];
        if (!excused || !excused[w->object])
            fail_msg("object %u was %s, and is missing at (%u, %u)", w->object,
                     w->was_kept ? "kept" : "culled", w->x, w->y);
    }
    assert_int_equal(found.stray_samples, 0);
    free(found.wrong);
    free(drawn);
    free(kept);
    free(all);
}

/* ---- A whole model -------------------------------------------------------------------------- */

rig *rig_create(const model *source, bool merges, canvas_desc drawn) {
    rig *set = allocate(1, sizeof *set);
    assert_done(layout_create(&set->placed, source, &(layout_desc){.merges = merges}, &why));
    assert_done(stage_create_placed(&set->staged, source, set->placed.meshes, NULL, &why));
    set->drawing = renderer_create(device, source, &set->placed, &drawn);
    return set;
}

void rig_destroy(rig *set) {
    painter_destroy(&set->paint);
    renderer_destroy(&set->drawing);
    stage_destroy(&set->staged);
    layout_free(&set->placed);
    free(set);
}

void rig_connect(rig *set, viscull_gpu_desc gpu, viscull_gpu_occlusion source) {
    viscull_gpu_view_desc view = rig_view_desc(source, STAGE_DEPTH);
    painter_destroy(&set->paint);
    assert_done(painter_create(&set->paint, &set->drawing, set->staged.scene, &gpu, &view, &why));
}

viscull_gpu_result rig_frame(rig *set, lens eye) {
    shot aimed = shot_from_lens(&eye);
    viscull_camera camera = stage_camera(&eye);
    renderer_aim(&set->drawing, &aimed, NULL);
    assert_done(painter_record(&set->paint, &camera, &why));
    return rig_read(set->paint.view);
}

viscull_gpu_result rig_checked_frame(rig *set, lens eye) {
    viscull_gpu_result result = rig_frame(set, eye);
    shot aimed = shot_from_lens(&eye);
    assert_nothing_lost(&set->drawing, &aimed, result, NULL, NULL);
    return result;
}

uint32_t add_instance(model *source, uint32_t mesh, mat4 transform) {
    model_object *object = model_add_object(source);
    object->mesh = mesh;
    mat4_store(transform, object->transform);
    return source->object_count - 1;
}

uint32_t add_box_mesh(model *source, double half, bool opaque) {
    model_mesh *mesh = model_add_mesh(source);
    sketch_part(mesh, opaque, false);
    sketch_box(mesh, (double[]){-half, -half, -half}, (double[]){half, half, half}, FACES_ALL);
    model_finish_mesh(mesh);
    return source->mesh_count - 1;
}
