/* Carries out plans on Vulkan. */
#ifndef VC_VULKAN_EXECUTOR_H
#define VC_VULKAN_EXECUTOR_H

#include "base/memory.h"
#include "gpu/plan.h"

#include <viscull/vulkan.h>

/* clang-format off */
#define VC_VULKAN_FUNCTIONS(X) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) \
    X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) \
    X(CmdCopyBuffer) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdDrawIndexedIndirect) \
    X(CmdPipelineBarrier) X(CmdSetEvent) X(CreateBuffer) X(CreateComputePipelines) \
    X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateEvent) X(CreateImage) \
    X(CreateImageView) X(CreatePipelineLayout) X(CreateShaderModule) X(DestroyBuffer) \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyEvent) X(DestroyImage) \
    X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroyShaderModule) \
    X(FreeMemory) X(GetBufferMemoryRequirements) X(GetEventStatus) \
    X(GetImageMemoryRequirements) X(MapMemory) X(ResetDescriptorPool) X(ResetEvent) \
    X(UpdateDescriptorSets)
/* clang-format on */

/* What stands behind a vc_resource: a buffer or an image. */
typedef struct vc_vulkan_resource {
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    uint64_t bytes;
    void *mapped;                    /* if the host reads or writes it */
    VkEvent published;               /* if the host reads it */
    struct vc_vulkan_resource *next; /* among the new sheets, or among the released */
} vc_vulkan_resource;

/* What one frame in flight holds on to. */
typedef struct vc_vulkan_frame {
    vc_vulkan_resource *data; /* of its plans */
    uint64_t data_used;
    VC_ARRAY(VkDescriptorPool) pools;
    uint32_t sets_used;
    vc_vulkan_resource *released;
} vc_vulkan_frame;

typedef struct vc_vulkan_kernel {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} vc_vulkan_kernel;

typedef struct vc_vulkan {
#define VC_DECLARE(name) PFN_vk##name name;
    VC_VULKAN_FUNCTIONS(VC_DECLARE)
#undef VC_DECLARE
    PFN_vkCmdDrawIndexedIndirectCountKHR CmdDrawIndexedIndirectCount;

    viscull_allocator allocator;
    viscull_gpu_profiler profiler;
    VkDevice device;
    const VkAllocationCallbacks *callbacks;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t instance_binding;
    VkImageLayout depth_layout;

    vc_vulkan_frame frames[VISCULL_GPU_MAX_FRAMES], *frame;
    vc_vulkan_resource *new_sheets; /* whose layout is still undefined */
    vc_vulkan_kernel kernels[];
} vc_vulkan;

static inline viscull_status vc_vulkan_status(VkResult result) {
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return VISCULL_ERROR_MEMORY;
    return result == VK_SUCCESS ? VISCULL_OK : VISCULL_ERROR_DEVICE;
}

static inline VkDescriptorType vc_vulkan_descriptor_type(vc_binding_type type) {
    switch (type) {
    case VC_UNIFORMS:
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case VC_WRITE_SHEET:
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case VC_READ_SHEET:
    case VC_READ_DEPTH:
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    default:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

#define VC_VULKAN_WHOLE_SHEET                                                                      \
    { VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS }

/* resources.c */
viscull_status vc_vulkan_create_resource(void *context, vc_resource *resource);
void vc_vulkan_release(void *context, vc_resource *resource);
bool vc_vulkan_read(void *context, vc_resource *resource, void *to, size_t bytes);
viscull_status vc_vulkan_begin_frame(void *context, uint32_t slot);
void vc_vulkan_destroy_frame(vc_vulkan *vk, vc_vulkan_frame *frame);

/* Copies a plan's data into the frame's buffer for it, and says where. */
VkResult vc_vulkan_stage(vc_vulkan *vk, const vc_plan *plan, VkDeviceSize *offset);

/* Sets are reserved first, so that want of memory leaves no plan half recorded. They last for the
 * frame. */
VkResult vc_vulkan_reserve_sets(vc_vulkan *vk, uint32_t count);
VkResult vc_vulkan_take_set(vc_vulkan *vk, VkDescriptorSetLayout layout, VkDescriptorSet *set);

/* record.c */
viscull_status vc_vulkan_run(void *context, void *commands, const vc_plan *plan);
void vc_vulkan_draw(void *context, void *commands, const vc_draw_call *call);

#endif
