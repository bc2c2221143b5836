/* Render passes and framebuffers. */
#include "device.h"

#include <stdlib.h>

enum {
    MOST_ATTACHMENTS = GFX_MOST_COLORS + 2
};

#define DRAWING_STAGES                                                                             \
    (VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |      \
     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT)
#define READING_STAGES                                                                             \
    (VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT)
#define DRAWN (VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT)
#define LOADED (VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT)

/* The colours, then the depth, then the resolved colour. Returns how many. */
static uint32_t list_images(const gfx_target_desc *desc, const gfx_image **images) {
    uint32_t count = 0;
    for (int i = 0; i < GFX_MOST_COLORS && desc->colors[i]; i++)
        images[count++] = desc->colors[i];
    if (desc->depth)
        images[count++] = desc->depth;
    if (desc->resolved)
        images[count++] = desc->resolved;
    return count;
}

static VkImageLayout drawing_layout(const gfx_image *image) {
    return gfx_is_depth(image->desc.format) ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                            : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

static VkAttachmentDescription describe(const gfx_image *image, VkAttachmentLoadOp load) {
    bool transient = image->desc.transient;
    VkImageLayout resting = transient ? drawing_layout(image) : RESTING_LAYOUT;
    return (VkAttachmentDescription){
        .format = vulkan_format(image->desc.format),
        .samples = (VkSampleCountFlagBits)image->desc.samples,
        .loadOp = load,
        .storeOp = transient ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD ? resting : VK_IMAGE_LAYOUT_UNDEFINED,
        .finalLayout = resting,
    };
}

static VkRenderPass create_pass(vulkan_device *vk, const gfx_target_desc *desc,
                                VkAttachmentLoadOp load) {
    static const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, DRAWING_STAGES | READING_STAGES, DRAWING_STAGES, DRAWN,
         DRAWN | LOADED, 0},
        {0, VK_SUBPASS_EXTERNAL, DRAWING_STAGES, READING_STAGES, DRAWN, VK_ACCESS_SHADER_READ_BIT,
         0},
    };
    const gfx_image *images[MOST_ATTACHMENTS];
    VkAttachmentDescription attachments[MOST_ATTACHMENTS];
    VkAttachmentReference uses[MOST_ATTACHMENTS];
    uint32_t count = list_images(desc, images);
    for (uint32_t i = 0; i < count; i++) {
        attachments[i] = describe(
            images[i], images[i] == desc->resolved ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : load);
        uses[i] = (VkAttachmentReference){i, drawing_layout(images[i])};
    }

    uint32_t colors = count - !!desc->depth - !!desc->resolved;
    VkAttachmentReference resolves[GFX_MOST_COLORS] = {
        {count - 1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        {.attachment = VK_ATTACHMENT_UNUSED}};
    VkSubpassDescription subpass = {.colorAttachmentCount = colors,
                                    .pColorAttachments = uses,
                                    .pResolveAttachments = desc->resolved ? resolves : NULL,
                                    .pDepthStencilAttachment = desc->depth ? &uses[colors] : NULL};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    VkRenderPass pass = VK_NULL_HANDLE;
    vulkan_check(vk, vkCreateRenderPass(vk->handle, &info, NULL, &pass), "make a render pass");
    return pass;
}

gfx_target *vulkan_target_create(gfx *device, const gfx_target_desc *desc) {
    vulkan_device *vk = vulkan_of(device);
    gfx_target *target = allocate(1, sizeof *target);
    target->desc = *desc;
    target->clearing = create_pass(vk, desc, VK_ATTACHMENT_LOAD_OP_CLEAR);
    target->loading = create_pass(vk, desc, VK_ATTACHMENT_LOAD_OP_LOAD);
    if (device->failed)
        return target;

    const gfx_image *images[MOST_ATTACHMENTS];
    VkImageView views[MOST_ATTACHMENTS];
    uint32_t count = list_images(desc, images);
    for (uint32_t i = 0; i < count; i++)
        views[i] = images[i]->view;
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = target->clearing,
                                    .attachmentCount = count,
                                    .pAttachments = views,
                                    .width = desc->colors[0]->desc.width,
                                    .height = desc->colors[0]->desc.height,
                                    .layers = 1};
    vulkan_check(vk, vkCreateFramebuffer(vk->handle, &info, NULL, &target->framebuffer),
                 "make a framebuffer");
    return target;
}

void vulkan_target_destroy(gfx *device, gfx_target *target) {
    vulkan_device *vk = vulkan_of(device);
    vkDestroyFramebuffer(vk->handle, target->framebuffer, NULL);
    vkDestroyRenderPass(vk->handle, target->clearing, NULL);
    vkDestroyRenderPass(vk->handle, target->loading, NULL);
    free(target);
}

void vulkan_begin_pass(gfx *device, const gfx_pass *pass) {
    const gfx_target *target = pass->target;
    const gfx_clear *clear = pass->clear;
    const gfx_image *images[MOST_ATTACHMENTS];
    VkClearValue values[MOST_ATTACHMENTS];
    uint32_t count = clear ? list_images(&target->desc, images) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *color = clear->color;
        values[i] = images[i] == target->desc.depth
                        ? (VkClearValue){.depthStencil.depth = clear->depth}
                        : (VkClearValue){.color.float32 = {color[0], color[1], color[2], color[3]}};
    }

    const gfx_image_desc *size = &target->desc.colors[0]->desc;
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = clear ? target->clearing : target->loading,
                                  .framebuffer = target->framebuffer,
                                  .renderArea.extent = {size->width, size->height},
                                  .clearValueCount = count,
                                  .pClearValues = values};
    VkViewport viewport = {(float)pass->x,
                           (float)pass->y,
                           (float)(size->width - pass->x),
                           (float)(size->height - pass->y),
                           0,
                           1};
    VkCommandBuffer commands = vulkan_of(device)->commands;
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void vulkan_end_pass(gfx *device) {
    vkCmdEndRenderPass(vulkan_of(device)->commands);
}
