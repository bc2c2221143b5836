/* A scene on the device that a test program was told to use, with validation on. */
#ifndef TESTS_GPU_RIG_H
#define TESTS_GPU_RIG_H

#include "fixture.h"
#include "gpu/compare.h"
#include "gpu/painter.h"

extern gfx *device;
extern failure why;
extern const viscull_gpu_limits baseline;

#define assert_done(call) assert_string_equal((call) ? "" : why.text, "")

/* The program's one argument is vulkan, webgpu, gl or gles. */
bool rig_start(int count, char **arguments);
int rig_finish(int failures);
#define RIG_RUN_WITH(set_up, tear_down, tests, count, arguments)                                   \
    (rig_start(count, arguments) ? rig_finish(cmocka_run_group_tests(tests, set_up, tear_down)) : 1)
#define RIG_RUN(...) RIG_RUN_WITH(NULL, NULL, __VA_ARGS__)

gfx_api rig_api(void);

/* As after a lost context: closes the device, and opens another. */
void rig_replace_device(void);

/* The two ways that a host may be: at the baseline and compacting, or with all that the device has
 * and only instancing. */
typedef enum rig_kind {
    RIG_PHONE,
    RIG_DESKTOP,
    RIG_KINDS
} rig_kind;

viscull_gpu_desc rig_desc(rig_kind kind);

/* Kernels are slow to compile, so many small scenes take turns in one, which has a copy of each
 * kind. */
extern viscull_scene *shared_scene;
extern viscull_gpu *shared_gpus[RIG_KINDS];
int rig_share(void **state);
int rig_stop_sharing(void **state);
#define RIG_RUN_SHARING(...) RIG_RUN_WITH(rig_share, rig_stop_sharing, __VA_ARGS__)

/* It reads back every object. */
viscull_gpu_view_desc rig_view_desc(viscull_gpu_occlusion source, viscull_depth depth);

viscull_gpu_view *rig_view(viscull_gpu *gpu, viscull_gpu_view_desc desc);

/* Gives a mesh of the scene the place that a layout has for it. */
void rig_place_mesh(viscull_scene *scene, viscull_mesh handle, const model *source,
                    const layout *placed, uint32_t index);

/* Finishes the frame, and reads it. */
viscull_gpu_result rig_read(viscull_gpu_view *view);

/* What a pass moved, or 0 if it did not run. */
uint64_t rig_bytes(viscull_gpu_result result, const char *pass);

/* The LOD of each object plus 1, or 0 if it is not listed. None may be listed twice. From malloc.
 */
uint8_t *rig_lods(viscull_gpu_result result, uint32_t object_count);

/* The renderer has just drawn a culled picture. It must be that of all the objects, with those
 * that were kept at their LODs, and the rest at `lods`. That and `excused` are by id, and may be
 * null. */
void assert_nothing_lost(renderer *drawing, const shot *camera, viscull_gpu_result result,
                         const uint8_t *lods, const bool *excused);

/* ---- A whole model, which does not move ----------------------------------------------------- */

typedef struct rig {
    layout placed;
    stage staged;
    renderer drawing;
    painter paint;
} rig;

#define ID_CANVAS ((canvas_desc){WIDTH, HEIGHT, .samples = 1, .has_ids = true})

rig *rig_create(const model *source, bool merges, canvas_desc drawn);
void rig_destroy(rig *set);

/* Replaces the scene's copy on the device, and its view. */
void rig_connect(rig *set, viscull_gpu_desc gpu, viscull_gpu_occlusion source);

viscull_gpu_result rig_frame(rig *set, lens eye);

/* A frame in which nothing is lost. */
viscull_gpu_result rig_checked_frame(rig *set, lens eye);

uint32_t add_instance(model *source, uint32_t mesh, mat4 transform);

/* Returns the mesh's number. */
uint32_t add_box_mesh(model *source, double half, bool opaque);

#endif
