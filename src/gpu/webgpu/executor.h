/* Carries out plans on WebGPU. */
#ifndef VC_WEBGPU_EXECUTOR_H
#define VC_WEBGPU_EXECUTOR_H

#include "api.h"
#include "base/bits.h"
#include "base/memory.h"
#include "gpu/plan.h"

#include <viscull/webgpu.h>

#define VC_WEBGPU_SHEET_FORMAT WGPUTextureFormat_RGBA32Uint

static inline uint32_t vc_webgpu_threads(const WGPULimits *device) {
    return VC_MIN(device->maxComputeInvocationsPerWorkgroup, device->maxComputeWorkgroupSizeX);
}

/* Something that WebGPU will call back about: an error scope, or a mapping. */
typedef struct vc_webgpu_question vc_webgpu_question;

/* What stands behind a vc_resource: a buffer or a texture. */
typedef struct vc_webgpu_resource {
    WGPUBuffer buffer;
    WGPUTexture texture;
    WGPUTextureView view;
    uint64_t bytes;

    /* A buffer that the host reads is published, then mapped once that is submitted. */
    WGPUCommandEncoder published_in;
    uint64_t asked_at; /* the number of the question that maps it, or 0 */
    bool is_mapped;
    const void *mapped; /* a range may be asked for only once */

    struct vc_webgpu_resource *next; /* among the published, or among the released */
} vc_webgpu_resource;

typedef struct vc_webgpu_kernel {
    WGPUBindGroupLayout layout;
    WGPUComputePipeline pipeline;
} vc_webgpu_kernel;

struct viscull_webgpu {
    viscull_allocator allocator;
    WGPUDevice device;
    WGPUQueue queue;
    WGPULimits limits;
    uint32_t instance_slot;

    viscull_status status; /* of the first error */
    char error[1024];
    vc_webgpu_question *questions;
    uint64_t questions_asked;
    vc_webgpu_resource *published; /* in encoders that are not yet submitted */

    vc_webgpu_kernel kernels[];
};

/* What one frame in flight holds on to. */
typedef struct vc_webgpu_frame {
    vc_webgpu_resource *data; /* of its plans */
    uint64_t data_used;
    vc_webgpu_resource *released;
} vc_webgpu_frame;

/* One for each viscull_gpu. */
typedef struct vc_webgpu_executor {
    viscull_webgpu *webgpu;
    viscull_allocator allocator;
    viscull_gpu_profiler profiler;
    vc_webgpu_frame frames[VISCULL_GPU_MAX_FRAMES], *frame;
} vc_webgpu_executor;

/* ---- answers.c ------------------------------------------------------------------------------ */

/* Errors between these two become `status`, now or later. If the first fails, as it does after an
 * error, do nothing. It keeps room for so many `mappings` as well. The second returns `status`. */
viscull_status vc_webgpu_begin_scopes(viscull_webgpu *webgpu, uint32_t mappings);
viscull_status vc_webgpu_end_scopes(viscull_webgpu *webgpu);

/* For what loses commands without an error of WebGPU's. Returns the first error. */
viscull_status vc_webgpu_fail(viscull_webgpu *webgpu, viscull_status status);

void vc_webgpu_map(viscull_webgpu *webgpu, vc_webgpu_resource *resource);

/* Forgets that a buffer was published, and gives it back to the GPU. */
void vc_webgpu_unmap(viscull_webgpu *webgpu, vc_webgpu_resource *resource);

/* It is mapped, and all that came before is known to have been accepted. */
bool vc_webgpu_is_readable(const viscull_webgpu *webgpu, const vc_webgpu_resource *resource);

void vc_webgpu_drop_questions(viscull_webgpu *webgpu);

/* ---- resources.c ---------------------------------------------------------------------------- */

viscull_status vc_webgpu_create_resource(void *context, vc_resource *resource);
void vc_webgpu_release(void *context, vc_resource *resource);
bool vc_webgpu_read(void *context, vc_resource *resource, void *to, size_t bytes);
viscull_status vc_webgpu_begin_frame(void *context, uint32_t slot);
void vc_webgpu_destroy_frame(vc_webgpu_executor *executor, vc_webgpu_frame *frame);

/* For a plan's data, in the frame's buffer. */
viscull_status vc_webgpu_find_room(vc_webgpu_executor *executor, size_t bytes, uint64_t *offset);

/* ---- record.c ------------------------------------------------------------------------------- */

viscull_status vc_webgpu_run(void *context, void *commands, const vc_plan *plan);
void vc_webgpu_draw(void *context, void *commands, const vc_draw_call *call);

#endif
