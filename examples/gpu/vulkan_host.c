#include "vulkan_host.h"

#include <string.h>

#define VK(call) require((call) >= VK_SUCCESS, #call)
#define INFO(Type, TYPE, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

static const uint32_t vertex_code[] = {
#include "generated/yard.vert.spv.inc"
};
static const uint32_t fragment_code[] = {
#include "generated/yard.frag.spv.inc"
};

typedef struct contents {
    yard_data data;
    uint8_t pixels[YARD_PIXELS * YARD_PIXELS * 4];
} contents;

/* It takes the first device and its first queue, which on today's drivers draws and computes. */
static void open_device(host *app) {
    VK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .flags = 0), NULL,
                        &app->instance));
    VK(vkEnumeratePhysicalDevices(app->instance, &(uint32_t){1}, &app->physical));
    require(app->physical, "there is a Vulkan device");
    VkDeviceQueueCreateInfo *queue = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                          .queueCount = 1, .pQueuePriorities = &(float){1});
    VK(vkCreateDevice(app->physical,
                      INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                           .pQueueCreateInfos = queue),
                      NULL, &app->device));
    vkGetDeviceQueue(app->device, 0, 0, &app->queue);
    VK(vkCreateCommandPool(app->device,
                           INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
                           NULL, &app->command_pool));
    VK(vkAllocateCommandBuffers(app->device,
                                INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = app->command_pool, .commandBufferCount = 1),
                                &app->commands));
}

static VkDeviceMemory allocate(const host *app, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(app->physical, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (offered.memoryTypes[type].propertyFlags & flags) != flags)
        type++;
    VkDeviceMemory memory;
    VK(vkAllocateMemory(app->device,
                        INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                             .memoryTypeIndex = type),
                        NULL, &memory));
    return memory;
}

static void create_buffer(host *app, const yard_data *data) {
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VK(vkCreateBuffer(
        app->device,
        INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = sizeof(contents), .usage = usage), NULL,
        &app->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(app->device, app->buffer, &needs);
    app->memory = allocate(
        app, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(app->device, app->buffer, app->memory, 0));
    VK(vkMapMemory(app->device, app->memory, 0, VK_WHOLE_SIZE, 0, &app->mapped));
    memcpy(app->mapped, data, sizeof *data);
}

static attachment create_attachment(const host *app, VkFormat format, VkImageUsageFlags usage,
                                    VkImageAspectFlags aspect) {
    attachment made;
    VK(vkCreateImage(app->device,
                     INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                          .format = format, .extent = {YARD_PIXELS, YARD_PIXELS, 1}, .mipLevels = 1,
                          .arrayLayers = 1, .samples = 1, .usage = usage),
                     NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(app->device, made.image, &needs);
    made.memory = allocate(app, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(app->device, made.image, made.memory, 0));
    VK(vkCreateImageView(app->device,
                         INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = made.image,
                              .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                              .subresourceRange = {aspect, 0, 1, 0, 1}),
                         NULL, &made.view));
    return made;
}

/* After either pass the colour can be copied, and the depth read by the library's kernels. */
static VkRenderPass create_pass(const host *app, bool clears) {
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkPipelineStageFlags reading =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags stores =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkAccessFlags loads =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | reading, drawing, stores, stores | loads, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, reading, stores,
         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT, 0}};

    VkAttachmentDescription attachments[] = {
        {.format = COLOR_FORMAT, .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        {.format = DEPTH_FORMAT, .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
    for (VkAttachmentDescription *each = attachments; each < attachments + 2; each++) {
        each->samples = 1;
        each->loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
        each->stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        each->initialLayout = clears ? VK_IMAGE_LAYOUT_UNDEFINED : each->finalLayout;
    }
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    VkRenderPass pass;
    VK(vkCreateRenderPass(app->device,
                          INFO(RenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 2,
                               .pAttachments = attachments, .subpassCount = 1,
                               .pSubpasses = &subpass, .dependencyCount = 2,
                               .pDependencies = dependencies),
                          NULL, &pass));
    return pass;
}

static void create_targets(host *app) {
    app->color = create_attachment(
        app, COLOR_FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_IMAGE_ASPECT_COLOR_BIT);
    app->depth = create_attachment(
        app, DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
        VK_IMAGE_ASPECT_DEPTH_BIT);
    app->passes[0] = create_pass(app, true);
    app->passes[1] = create_pass(app, false);
    VkImageView views[] = {app->color.view, app->depth.view};
    VK(vkCreateFramebuffer(app->device,
                           INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
                                .renderPass = app->passes[0], .attachmentCount = 2,
                                .pAttachments = views, .width = YARD_PIXELS, .height = YARD_PIXELS,
                                .layers = 1),
                           NULL, &app->framebuffer));
}

static void create_descriptors(host *app) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_VERTEX_BIT, NULL};
    VkPushConstantRange constants = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float[16 + 4])};
    VkDescriptorPoolSize size = {type, 1};
    VkDescriptorBufferInfo objects = {app->buffer, offsetof(yard_data, objects),
                                      sizeof(yard_data) - offsetof(yard_data, objects)};
    VK(vkCreateDescriptorSetLayout(app->device,
                                   INFO(DescriptorSetLayoutCreateInfo,
                                        DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                                        .pBindings = &binding),
                                   NULL, &app->set_layout));
    VK(vkCreatePipelineLayout(app->device,
                              INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = 1, .pSetLayouts = &app->set_layout,
                                   .pushConstantRangeCount = 1, .pPushConstantRanges = &constants),
                              NULL, &app->layout));
    VK(vkCreateDescriptorPool(app->device,
                              INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size),
                              NULL, &app->descriptor_pool));
    VK(vkAllocateDescriptorSets(app->device,
                                INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = app->descriptor_pool,
                                     .descriptorSetCount = 1, .pSetLayouts = &app->set_layout),
                                &app->set));
    vkUpdateDescriptorSets(app->device, 1,
                           INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = app->set,
                                .descriptorCount = 1, .descriptorType = type,
                                .pBufferInfo = &objects),
                           0, NULL);
}

static VkPipelineShaderStageCreateInfo load_stage(const host *app, VkShaderStageFlagBits stage,
                                                  const uint32_t *code, size_t size) {
    VkShaderModule module;
    VK(vkCreateShaderModule(
        app->device,
        INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
        NULL, &module));
    return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                 .module = module, .pName = "main");
}

static VkPipeline create_pipeline(const host *app, const VkPipelineShaderStageCreateInfo *stages,
                                  bool blends, bool mirrors) {
    VkVertexInputBindingDescription buffers[] = {
        {POSITION, sizeof(int16_t[4]), VK_VERTEX_INPUT_RATE_VERTEX},
        {USER, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE}};
    VkVertexInputAttributeDescription attributes[] = {
        {POSITION, POSITION, VK_FORMAT_R16G16B16A16_SNORM, 0}, {USER, USER, VK_FORMAT_R32_UINT, 0}};
    VkViewport viewport = {0, 0, YARD_PIXELS, YARD_PIXELS, 0, 1};
    VkRect2D scissor = {.extent = {YARD_PIXELS, YARD_PIXELS}};
    VkPipelineColorBlendAttachmentState blend = {
        .blendEnable = blends,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                 .vertexBindingDescriptionCount = 2, .pVertexBindingDescriptions = buffers,
                 .vertexAttributeDescriptionCount = 2, .pVertexAttributeDescriptions = attributes),
        .pInputAssemblyState =
            INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               .viewportCount = 1, .pViewports = &viewport, .scissorCount = 1,
                               .pScissors = &scissor),
        .pRasterizationState =
            INFO(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                 .cullMode = VK_CULL_MODE_BACK_BIT, .lineWidth = 1,
                 .frontFace = mirrors ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE),
        .pMultisampleState =
            INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = 1),
        .pDepthStencilState =
            INFO(PipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                 .depthTestEnable = true, .depthWriteEnable = !blends,
                 .depthCompareOp = VK_COMPARE_OP_GREATER),
        .pColorBlendState =
            INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                 .attachmentCount = 1, .pAttachments = &blend),
        .layout = app->layout,
        .renderPass = app->passes[0]};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

host host_create(const yard_data *data) {
    host app = {0};
    open_device(&app);
    create_buffer(&app, data);
    create_targets(&app);
    create_descriptors(&app);
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(&app, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        load_stage(&app, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    for (int i = 0; i < 4; i++)
        app.pipelines[i / 2][i % 2] = create_pipeline(&app, stages, i / 2, i % 2);
    vkDestroyShaderModule(app.device, stages[0].module, NULL);
    vkDestroyShaderModule(app.device, stages[1].module, NULL);
    return app;
}

void host_begin_frame(const host *app) {
    VK(vkBeginCommandBuffer(app->commands,
                            INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
}

void host_begin_pass(const host *app, int phase) {
    VkClearValue clears[] = {{.color.float32 = {0, 0, 0, 1}}, {.depthStencil.depth = 0}};
    vkCmdBeginRenderPass(app->commands,
                         INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                              .renderPass = app->passes[phase], .framebuffer = app->framebuffer,
                              .renderArea.extent = {YARD_PIXELS, YARD_PIXELS}, .clearValueCount = 2,
                              .pClearValues = clears),
                         VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindDescriptorSets(app->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, app->layout, 0, 1,
                            &app->set, 0, NULL);
    vkCmdBindVertexBuffers(app->commands, POSITION, 1, &app->buffer,
                           &(VkDeviceSize){offsetof(yard_data, vertices)});
    vkCmdBindIndexBuffer(app->commands, app->buffer, offsetof(yard_data, indices),
                         VK_INDEX_TYPE_UINT16);
}

const uint8_t *host_finish_frame(const host *app) {
    VkBufferImageCopy all = {.bufferOffset = offsetof(contents, pixels),
                             .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {YARD_PIXELS, YARD_PIXELS, 1}};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
    vkCmdCopyImageToBuffer(app->commands, app->color.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           app->buffer, 1, &all);
    vkCmdPipelineBarrier(
        app->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
        0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(app->commands));
    VK(vkQueueSubmit(
        app->queue, 1,
        INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &app->commands),
        VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(app->queue));
    return ((const contents *)app->mapped)->pixels;
}

static void destroy_attachment(VkDevice device, attachment made) {
    vkDestroyImageView(device, made.view, NULL);
    vkDestroyImage(device, made.image, NULL);
    vkFreeMemory(device, made.memory, NULL);
}

void host_destroy(const host *app) {
    VkDevice device = app->device;
    for (int i = 0; i < 4; i++)
        vkDestroyPipeline(device, app->pipelines[i / 2][i % 2], NULL);
    vkDestroyPipelineLayout(device, app->layout, NULL);
    vkDestroyDescriptorPool(device, app->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, app->set_layout, NULL);
    vkDestroyFramebuffer(device, app->framebuffer, NULL);
    vkDestroyRenderPass(device, app->passes[0], NULL);
    vkDestroyRenderPass(device, app->passes[1], NULL);
    destroy_attachment(device, app->color);
    destroy_attachment(device, app->depth);
    vkDestroyBuffer(device, app->buffer, NULL);
    vkFreeMemory(device, app->memory, NULL);
    vkDestroyCommandPool(device, app->command_pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(app->instance, NULL);
}
