/* Takes on the host's device: compiles the kernels for it, and submits to it. */
#include "executor.h"

#include "gpu/planner.h"

static const char *wgsl_of(uint32_t kernel) {
    static const char *const texts[] = {
#include "gpu/generated/wgsl.inc"
    };
    return texts[kernel];
}

const char *viscull_webgpu_wgsl(void) {
    return
#include "gpu/generated/gpu.wgsl.inc"
        ;
}

/* ---- Kernels -------------------------------------------------------------------------------- */

static WGPUBindGroupLayoutEntry describe_binding(uint32_t kernel, uint32_t number) {
    WGPUBindGroupLayoutEntry entry = {.binding = number, .visibility = WGPUShaderStage_Compute};
    switch (vc_kernels[kernel].bindings[number].type) {
    case VC_UNIFORMS:
        entry.buffer.type = WGPUBufferBindingType_Uniform;
        break;
    case VC_READ_BUFFER:
        entry.buffer.type = WGPUBufferBindingType_ReadOnlyStorage;
        break;
    case VC_WRITE_BUFFER:
        entry.buffer.type = WGPUBufferBindingType_Storage;
        break;
    case VC_READ_SHEET:
        entry.texture.sampleType = WGPUTextureSampleType_Uint;
        entry.texture.viewDimension = WGPUTextureViewDimension_2DArray;
        break;
    case VC_WRITE_SHEET:
        entry.storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        entry.storageTexture.format = VC_WEBGPU_SHEET_FORMAT;
        entry.storageTexture.viewDimension = WGPUTextureViewDimension_2DArray;
        break;
    case VC_READ_DEPTH:
        entry.texture.sampleType = WGPUTextureSampleType_UnfilterableFloat;
        entry.texture.viewDimension = WGPUTextureViewDimension_2D;
        entry.texture.multisampled = strstr(wgsl_of(kernel), "texture_multisampled_2d") != NULL;
        break;
    case VC_UNBOUND:
        break;
    }
    return entry;
}

static WGPUBindGroupLayout lay_out(WGPUDevice device, uint32_t kernel) {
    WGPUBindGroupLayoutEntry entries[VC_MAX_BINDINGS];
    WGPUBindGroupLayoutDescriptor desc = {.entries = entries};
    for (uint32_t i = 0; i < VC_MAX_BINDINGS; i++)
        if (vc_kernels[kernel].bindings[i].type != VC_UNBOUND)
            entries[desc.entryCount++] = describe_binding(kernel, i);
    return wgpuDeviceCreateBindGroupLayout(device, &desc);
}

static vc_webgpu_kernel compile(WGPUDevice device, uint32_t index) {
    const char *name = vc_kernels[index].name;
    vc_webgpu_kernel kernel = {.layout = lay_out(device, index)};
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1,
                                                .bindGroupLayouts = &kernel.layout});
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &VC_WGSL(wgsl_of(index)).chain,
                                              .label = VC_TEXT(name)});
    kernel.pipeline = wgpuDeviceCreateComputePipeline(
        device, &(WGPUComputePipelineDescriptor){
                    .label = VC_TEXT(name),
                    .layout = layout,
                    .compute = {.module = module, .entryPoint = VC_TEXT("main")}});
    wgpuShaderModuleRelease(module);
    wgpuPipelineLayoutRelease(layout);
    return kernel;
}

/* ---- Opening and closing -------------------------------------------------------------------- */

viscull_status viscull_webgpu_open(const viscull_webgpu_desc *desc, viscull_webgpu **webgpu) {
    if (!desc || !desc->device || !webgpu)
        return VISCULL_ERROR_NULL;
    viscull_allocator allocator;
    viscull_status status = vc_choose_allocator(&desc->allocator, &allocator);
    if (status != VISCULL_OK)
        return status;
    WGPULimits limits = vc_webgpu_limits(desc->device);
    if (desc->instance_slot >= limits.maxVertexBuffers)
        return VISCULL_ERROR_OPTION;
    viscull_webgpu *made =
        vc_allocate_zeroed(&allocator, 1, sizeof *made + vc_kernel_count * sizeof *made->kernels);
    if (!made)
        return VISCULL_ERROR_MEMORY;
    made->allocator = allocator;
    made->device = desc->device;
    made->queue = wgpuDeviceGetQueue(desc->device);
    made->limits = limits;
    made->instance_slot = desc->instance_slot;

    status = vc_webgpu_begin_scopes(made, 0);
    if (status != VISCULL_OK) {
        viscull_webgpu_close(made);
        return status;
    }
    for (uint32_t i = 0; i < vc_kernel_count; i++)
        if (vc_kernels[i].threads <= vc_webgpu_threads(&limits))
            made->kernels[i] = compile(made->device, i);
    vc_webgpu_end_scopes(made);
    *webgpu = made;
    return VISCULL_OK;
}

void viscull_webgpu_close(viscull_webgpu *webgpu) {
    if (!webgpu)
        return;
    for (uint32_t i = 0; i < vc_kernel_count; i++) {
        if (!webgpu->kernels[i].pipeline)
            continue;
        wgpuComputePipelineRelease(webgpu->kernels[i].pipeline);
        wgpuBindGroupLayoutRelease(webgpu->kernels[i].layout);
    }
    wgpuQueueRelease(webgpu->queue);
    vc_webgpu_drop_questions(webgpu);
    viscull_allocator allocator = webgpu->allocator;
    vc_release(&allocator, webgpu);
}

const char *viscull_webgpu_error(const viscull_webgpu *webgpu) {
    return webgpu && webgpu->status != VISCULL_OK ? webgpu->error : NULL;
}

/* ---- Submitting ----------------------------------------------------------------------------- */

static void map_published(viscull_webgpu *webgpu, WGPUCommandEncoder encoder) {
    for (vc_webgpu_resource **link = &webgpu->published; *link;) {
        vc_webgpu_resource *resource = *link;
        if (resource->published_in == encoder) {
            *link = resource->next;
            vc_webgpu_map(webgpu, resource);
        } else {
            link = &resource->next;
        }
    }
}

static viscull_status submit(viscull_webgpu *webgpu, WGPUCommandEncoder encoder,
                             WGPUCommandBuffer buffer) {
    uint32_t mappings = 0;
    for (const vc_webgpu_resource *resource = webgpu->published; resource;
         resource = resource->next)
        mappings++;
    viscull_status status = vc_webgpu_begin_scopes(webgpu, mappings);
    if (status != VISCULL_OK)
        return vc_webgpu_fail(webgpu, status);
    wgpuQueueSubmit(webgpu->queue, 1, &buffer);
    status = vc_webgpu_end_scopes(webgpu);
    if (status == VISCULL_OK)
        map_published(webgpu, encoder);
    return webgpu->status;
}

/* Finishing has scopes of its own, since wgpu-native answers at once, and would abort the process
 * if a rejected buffer were submitted. */
viscull_status viscull_webgpu_submit(viscull_webgpu *webgpu, WGPUCommandEncoder encoder) {
    if (!webgpu || !encoder)
        return VISCULL_ERROR_NULL;
    viscull_status status = vc_webgpu_begin_scopes(webgpu, 0);
    if (status != VISCULL_OK)
        return vc_webgpu_fail(webgpu, status);
    WGPUCommandBuffer buffer = wgpuCommandEncoderFinish(encoder, NULL);
    vc_webgpu_end_scopes(webgpu);
    status = submit(webgpu, encoder, buffer);
    wgpuCommandBufferRelease(buffer);
    return status;
}
