/* Gives a scene an executor on a viscull_webgpu. */
#include "executor.h"

#include "scene/scene.h"

static viscull_status get_status(void *context) {
    const vc_webgpu_executor *executor = context;
    return executor->webgpu->status;
}

static void destroy(void *context) {
    vc_webgpu_executor *executor = context;
    for (int i = 0; i < VISCULL_GPU_MAX_FRAMES; i++)
        vc_webgpu_destroy_frame(executor, &executor->frames[i]);
    viscull_allocator allocator = executor->allocator;
    vc_release(&allocator, executor);
}

static viscull_gpu_limits find_limits(const WGPULimits *device) {
    uint64_t binding = VC_MIN(device->maxStorageBufferBindingSize, device->maxBufferSize);
    viscull_gpu_limits limits = VISCULL_GPU_BASELINE;
    limits.binding_bytes = (uint32_t)VC_MIN(binding, UINT32_MAX);
    limits.workgroups = device->maxComputeWorkgroupsPerDimension;
    limits.index = UINT32_MAX;
    limits.threads = vc_webgpu_threads(device);
    return limits;
}

viscull_status viscull_webgpu_create(viscull_scene *scene, const viscull_gpu_desc *desc,
                                     viscull_webgpu *webgpu, viscull_gpu **gpu) {
    if (!scene || !desc || !webgpu || !gpu)
        return VISCULL_ERROR_NULL;
    if (webgpu->status != VISCULL_OK)
        return webgpu->status;
    vc_webgpu_executor *made = vc_allocate(&scene->allocator, 1, sizeof *made);
    if (!made)
        return VISCULL_ERROR_MEMORY;
    *made = (vc_webgpu_executor){webgpu, scene->allocator, desc->profiler, .frame = made->frames};

    vc_executor executor = {.context = made,
                            .limits = find_limits(&webgpu->limits),
                            .largest_buffer = webgpu->limits.maxBufferSize,
                            .rows_run_down = true,
                            .create = vc_webgpu_create_resource,
                            .release = vc_webgpu_release,
                            .begin_frame = vc_webgpu_begin_frame,
                            .run = vc_webgpu_run,
                            .draw = vc_webgpu_draw,
                            .read = vc_webgpu_read,
                            .status = get_status,
                            .destroy = destroy};
    viscull_status status = vc_gpu_create(scene, desc, &executor, gpu);
    if (status != VISCULL_OK)
        destroy(made);
    return status;
}
