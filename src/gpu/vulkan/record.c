/* Turns plans and draws into commands. */
#include "executor.h"

#include "gpu/profile.h"

/* ---- Barriers ------------------------------------------------------------------------------- */

typedef struct scope {
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} scope;

static scope scope_of(uint32_t accesses) {
    static const struct {
        uint32_t accesses;
        scope native;
    } table[] = {
        {VC_BUFFER_READ | VC_TEXTURE_READ,
         {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT}},
        {VC_BUFFER_WRITE,
         {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT}},
        {VC_IMAGE_WRITE, {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT}},
        {VC_COPY_READ, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT}},
        {VC_COPY_WRITE, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT}},
        {VC_INDIRECT_READ,
         {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT}},
        {VC_INDEX_READ, {VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_INDEX_READ_BIT}},
        {VC_INSTANCE_READ,
         {VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT}},
        {VC_VERTEX_TEXTURE_READ, {VK_PIPELINE_STAGE_VERTEX_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT}},
        {VC_HOST_READ, {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT}},
    };
    scope all = {0};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (accesses & table[i].accesses) {
            all.stages |= table[i].native.stages;
            all.access |= table[i].native.access;
        }
    }
    return all;
}

static void record_barrier(const vc_vulkan *vk, VkCommandBuffer commands, vc_barrier barrier) {
    if (!barrier.before || !barrier.after)
        return;
    scope after = scope_of(barrier.after);
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = scope_of(barrier.before & VC_WRITES).access,
                              .dstAccessMask = after.access};
    vk->CmdPipelineBarrier(commands, scope_of(barrier.before).stages, after.stages, 0,
                           memory.srcAccessMask != 0, &memory, 0, NULL, 0, NULL);
}

static void lay_out_new_sheets(vc_vulkan *vk, VkCommandBuffer commands) {
    scope after = scope_of(VC_TEXTURE_READ | VC_IMAGE_WRITE | VC_VERTEX_TEXTURE_READ);
    for (; vk->new_sheets; vk->new_sheets = vk->new_sheets->next) {
        VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = after.access,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = vk->new_sheets->image,
                                        .subresourceRange = VC_VULKAN_WHOLE_SHEET};
        vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, after.stages, 0, 0,
                               NULL, 0, NULL, 1, &barrier);
    }
}

/* ---- Plans ---------------------------------------------------------------------------------- */

typedef struct recording {
    vc_vulkan *vk;
    VkCommandBuffer commands;
    VkDeviceSize data_offset;
} recording;

static const vc_vulkan_resource *native_of(vc_span span) {
    return span.resource->native;
}

static VkDescriptorBufferInfo locate(const recording *into, vc_span span) {
    if (span.resource)
        return (VkDescriptorBufferInfo){native_of(span)->buffer, span.offset, span.bytes};
    return (VkDescriptorBufferInfo){into->vk->frame->data->buffer, into->data_offset + span.offset,
                                    span.bytes};
}

static void fill_set(const recording *into, const vc_step *step, VkDescriptorSet set) {
    VkWriteDescriptorSet writes[VC_MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[VC_MAX_BINDINGS];
    VkDescriptorImageInfo images[VC_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < VC_MAX_BINDINGS; i++) {
        vc_binding_type type = vc_kernels[step->kernel].bindings[i].type;
        if (type == VC_UNBOUND)
            continue;
        if (type == VC_READ_DEPTH)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): a handle may be either. */
            images[i] = (VkDescriptorImageInfo){.imageView = (VkImageView)step->depth.texture,
                                                .imageLayout = into->vk->depth_layout};
        else if (type == VC_READ_SHEET || type == VC_WRITE_SHEET)
            images[i] = (VkDescriptorImageInfo){.imageView = native_of(step->bindings[i])->view,
                                                .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        else
            buffers[i] = locate(into, step->bindings[i]);
        writes[count++] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                 .dstSet = set,
                                                 .dstBinding = i,
                                                 .descriptorCount = 1,
                                                 .descriptorType = vc_vulkan_descriptor_type(type),
                                                 .pImageInfo = &images[i],
                                                 .pBufferInfo = &buffers[i]};
    }
    into->vk->UpdateDescriptorSets(into->vk->device, count, writes, 0, NULL);
}

static VkResult record_dispatch(const recording *into, const vc_step *step) {
    vc_vulkan *vk = into->vk;
    const vc_vulkan_kernel *kernel = &vk->kernels[step->kernel];
    VkDescriptorSet set;
    VkResult result = vc_vulkan_take_set(vk, kernel->set_layout, &set);
    if (result)
        return result;
    fill_set(into, step, set);
    vk->CmdBindPipeline(into->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    vk->CmdBindDescriptorSets(into->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1,
                              &set, 0, NULL);
    if (step->kind == VC_STEP_DISPATCH)
        vk->CmdDispatch(into->commands, step->groups[0], step->groups[1], 1);
    else
        vk->CmdDispatchIndirect(into->commands, native_of(step->source)->buffer,
                                step->source.offset);
    return VK_SUCCESS;
}

static void record_copy(const recording *into, const vc_step *step) {
    VkDescriptorBufferInfo from = locate(into, step->source), to = locate(into, step->target);
    VkBufferCopy region = {from.offset, to.offset, from.range};
    into->vk->CmdCopyBuffer(into->commands, from.buffer, to.buffer, 1, &region);
}

static VkResult record_publish(const recording *into, const vc_step *step) {
    VkEvent event = native_of(step->target)->published;
    VkResult result = into->vk->ResetEvent(into->vk->device, event);
    into->vk->CmdSetEvent(into->commands, event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    return result;
}

static VkResult record_step(const recording *into, const vc_step *step) {
    record_barrier(into->vk, into->commands, step->barrier);
    switch (step->kind) {
    case VC_STEP_DISPATCH:
    case VC_STEP_DISPATCH_INDIRECT:
        return record_dispatch(into, step);
    case VC_STEP_COPY:
        record_copy(into, step);
        break;
    case VC_STEP_PUBLISH:
        return record_publish(into, step);
    case VC_STEP_HAND_OVER:
        break;
    }
    return VK_SUCCESS;
}

viscull_status vc_vulkan_run(void *context, void *commands, const vc_plan *plan) {
    if (!commands)
        return VISCULL_ERROR_NULL;
    recording into = {context, commands, 0};
    VkResult result = vc_vulkan_stage(into.vk, plan, &into.data_offset);
    if (!result)
        result = vc_vulkan_reserve_sets(into.vk, plan->step_count);
    lay_out_new_sheets(into.vk, into.commands);
    for (uint32_t i = 0; !result && i < plan->step_count; i++) {
        vc_enter_step(&into.vk->profiler, commands, &plan->steps[i]);
        result = record_step(&into, &plan->steps[i]);
    }
    vc_enter_pass(&into.vk->profiler, commands, NULL);
    return vc_vulkan_status(result);
}

/* ---- Draws ---------------------------------------------------------------------------------- */

void vc_vulkan_draw(void *context, void *commands, const vc_draw_call *call) {
    const vc_vulkan *vk = context;
    if (call->indices) {
        const vc_vulkan_resource *indices = call->indices->native;
        vk->CmdBindIndexBuffer(commands, indices->buffer, 0, VK_INDEX_TYPE_UINT32);
    }
    if (call->instances.resource)
        vk->CmdBindVertexBuffers(commands, vk->instance_binding, 1,
                                 &native_of(call->instances)->buffer, &call->instances.offset);
    VkBuffer list = native_of(call->commands)->buffer;
    if (call->count.resource)
        vk->CmdDrawIndexedIndirectCount(commands, list, call->commands.offset,
                                        native_of(call->count)->buffer, call->count.offset,
                                        call->command_count, VC_COMMAND_STRIDE);
    else
        vk->CmdDrawIndexedIndirect(commands, list, call->commands.offset, call->command_count,
                                   VC_COMMAND_STRIDE);
}
