/* Pipelines, what they read, and draws. All pipelines have one layout. */
#include "device.h"

#include <stdlib.h>

enum {
    BINDING_COUNT = GFX_MOST_UNIFORMS + GFX_MOST_TEXTURES + GFX_LIBRARY_TEXTURES,
    SETS_PER_POOL = 256
};

static VkDescriptorType type_of_binding(uint32_t binding) {
    return binding < GFX_MOST_UNIFORMS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                       : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

bool vulkan_create_layouts(vulkan_device *vk) {
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            i, type_of_binding(i), 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
            NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BINDING_COUNT,
                                           .pBindings = bindings};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &vk->set_layout};
    return vulkan_check(vk, vkCreateDescriptorSetLayout(vk->handle, &set, NULL, &vk->set_layout),
                        "lay out descriptors") &&
           vulkan_check(vk, vkCreatePipelineLayout(vk->handle, &layout, NULL, &vk->pipeline_layout),
                        "lay out a pipeline");
}

/* ---- Pipelines ------------------------------------------------------------------------------ */

static VkPipelineShaderStageCreateInfo load_stage(vulkan_device *vk, const gfx_shader *shader,
                                                  VkShaderStageFlagBits bit) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shader->spirv_size,
                                     .pCode = shader->spirv};
    VkPipelineShaderStageCreateInfo loaded = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = bit,
        .pName = "main"};
    vulkan_check(vk, vkCreateShaderModule(vk->handle, &info, NULL, &loaded.module),
                 "load a shader");
    return loaded;
}

static VkPipelineVertexInputStateCreateInfo
describe_input(const gfx_pipeline_desc *desc, VkVertexInputBindingDescription *buffers,
               VkVertexInputAttributeDescription *attributes) {
    uint32_t count = 0;
    for (uint32_t location = 0; location < GFX_MOST_ATTRIBUTES; location++) {
        gfx_attribute kind = desc->attributes[location];
        if (kind == GFX_NO_ATTRIBUTE)
            continue;
        bool by_vertex = kind == GFX_VERTEX_FLOAT3;
        buffers[count] = (VkVertexInputBindingDescription){
            location, (uint32_t)gfx_attribute_size(kind),
            by_vertex ? VK_VERTEX_INPUT_RATE_VERTEX : VK_VERTEX_INPUT_RATE_INSTANCE};
        attributes[count++] = (VkVertexInputAttributeDescription){
            location, location, by_vertex ? VK_FORMAT_R32G32B32_SFLOAT : VK_FORMAT_R32_UINT, 0};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = buffers,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes};
}

/* Vulkan names a winding with y down. */
static VkPipelineRasterizationStateCreateInfo describe_faces(gfx_faces faces) {
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = faces == GFX_BOTH_FACES ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace =
            faces == GFX_CLOCKWISE ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
}

static VkPipelineDepthStencilStateCreateInfo describe_depth(const gfx_pipeline_desc *desc) {
    static const VkCompareOp tests[] = {[GFX_ALWAYS] = VK_COMPARE_OP_ALWAYS,
                                        [GFX_LESS] = VK_COMPARE_OP_LESS,
                                        [GFX_LESS_EQUAL] = VK_COMPARE_OP_LESS_OR_EQUAL,
                                        [GFX_GREATER] = VK_COMPARE_OP_GREATER,
                                        [GFX_GREATER_EQUAL] = VK_COMPARE_OP_GREATER_OR_EQUAL};
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = desc->writes_depth,
        .depthCompareOp = tests[desc->depth_test]};
}

static VkPipelineColorBlendAttachmentState describe_blend(bool blends) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blends,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

static VkResult link_stages(vulkan_device *vk, const gfx_pipeline_desc *desc,
                            const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *pipeline) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkVertexInputBindingDescription buffers[GFX_MOST_ATTRIBUTES];
    VkVertexInputAttributeDescription attributes[GFX_MOST_ATTRIBUTES];
    VkPipelineVertexInputStateCreateInfo input = describe_input(desc, buffers, attributes);
    VkPipelineRasterizationStateCreateInfo faces = describe_faces(desc->faces);
    VkPipelineDepthStencilStateCreateInfo depth = describe_depth(desc);
    VkPipelineColorBlendAttachmentState blends[GFX_MOST_COLORS] = {describe_blend(desc->blends),
                                                                   describe_blend(desc->blends)};
    gfx_image *const *colors = desc->target->desc.colors;
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState = &faces,
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)colors[0]->desc.samples},
        .pDepthStencilState = &depth,
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = colors[1] ? 2 : 1,
                .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = COUNT_OF(dynamic),
                .pDynamicStates = dynamic},
        .layout = vk->pipeline_layout,
        .renderPass = desc->target->clearing,
    };
    return vkCreateGraphicsPipelines(vk->handle, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

gfx_pipeline *vulkan_pipeline_create(gfx *device, const gfx_pipeline_desc *desc) {
    vulkan_device *vk = vulkan_of(device);
    gfx_pipeline *pipeline = allocate(1, sizeof *pipeline);
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(vk, desc->vertex, VK_SHADER_STAGE_VERTEX_BIT),
        load_stage(vk, desc->fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    if (!device->failed)
        vulkan_check(vk, link_stages(vk, desc, stages, &pipeline->handle), "make a pipeline");
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(vk->handle, stages[i].module, NULL);
    return pipeline;
}

void vulkan_pipeline_destroy(gfx *device, gfx_pipeline *pipeline) {
    vkDestroyPipeline(vulkan_of(device)->handle, pipeline->handle, NULL);
    free(pipeline);
}

/* ---- Bindings and draws --------------------------------------------------------------------- */

static bool add_pool(vulkan_device *vk) {
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SETS_PER_POOL * GFX_MOST_UNIFORMS},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, SETS_PER_POOL * (BINDING_COUNT - GFX_MOST_UNIFORMS)}};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    vk->pools = grow_by_one(vk->pools, vk->pool_count, sizeof(VkDescriptorPool));
    return vulkan_check(
        vk, vkCreateDescriptorPool(vk->handle, &info, NULL, &vk->pools[vk->pool_count++]),
        "make a descriptor pool");
}

/* It lasts until the commands are done. */
static bool take_set(vulkan_device *vk, VkDescriptorSet *set) {
    uint32_t pool = vk->sets_used++ / SETS_PER_POOL;
    if (pool == vk->pool_count && !add_pool(vk))
        return false;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = vk->pools[pool],
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &vk->set_layout};
    return vulkan_check(vk, vkAllocateDescriptorSets(vk->handle, &info, set), "make descriptors");
}

static void write_binding(vulkan_device *vk, VkDescriptorSet set, uint32_t binding,
                          const VkDescriptorBufferInfo *buffer,
                          const VkDescriptorImageInfo *image) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = type_of_binding(binding),
                                  .pImageInfo = image,
                                  .pBufferInfo = buffer};
    vkUpdateDescriptorSets(vk->handle, 1, &write, 0, NULL);
}

void vulkan_bind(gfx *device, const gfx_bindings *bindings) {
    vulkan_device *vk = vulkan_of(device);
    VkDescriptorSet set;
    if (!take_set(vk, &set))
        return;
    for (uint32_t i = 0; i < GFX_MOST_UNIFORMS; i++) {
        gfx_place block = bindings->uniforms[i];
        if (block.buffer)
            write_binding(
                vk, set, i,
                &(VkDescriptorBufferInfo){block.buffer->handle, block.offset, GFX_UNIFORM_SIZE},
                NULL);
    }
    for (uint32_t i = 0; i < GFX_MOST_TEXTURES; i++) {
        if (bindings->textures[i])
            write_binding(vk, set, GFX_MOST_UNIFORMS + i, NULL,
                          &(VkDescriptorImageInfo){.imageView = bindings->textures[i]->view,
                                                   .imageLayout = RESTING_LAYOUT});
    }
    for (uint32_t i = 0; bindings->library_textures && i < GFX_LIBRARY_TEXTURES; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a handle may be either. */
        VkDescriptorImageInfo texture = {.imageView = (VkImageView)bindings->library_textures[i],
                                         .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (texture.imageView)
            write_binding(vk, set, GFX_MOST_UNIFORMS + GFX_MOST_TEXTURES + i, NULL, &texture);
    }
    vkCmdBindPipeline(vk->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bindings->pipeline->handle);
    vkCmdBindDescriptorSets(vk->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, vk->pipeline_layout, 0,
                            1, &set, 0, NULL);
}

void vulkan_bind_attribute(gfx *device, uint32_t location, gfx_place first) {
    VkDeviceSize offset = first.offset;
    vkCmdBindVertexBuffers(vulkan_of(device)->commands, location, 1, &first.buffer->handle,
                           &offset);
}

void vulkan_bind_indices(gfx *device, gfx_buffer *indices) {
    vkCmdBindIndexBuffer(vulkan_of(device)->commands, indices->handle, 0, VK_INDEX_TYPE_UINT32);
}

void vulkan_draw_indexed(gfx *device, uint32_t first_index, uint32_t index_count,
                         uint32_t instances) {
    vkCmdDrawIndexed(vulkan_of(device)->commands, index_count, instances, first_index, 0, 0);
}

void vulkan_draw_triangle(gfx *device) {
    vkCmdDraw(vulkan_of(device)->commands, 3, 1, 0, 0);
}
