/* The least that draws the yard with Vulkan. Only two things in it are there for the library: the
 * vertex binding USER, and a depth image that compute shaders can read between two passes. */
#ifndef EXAMPLES_VULKAN_HOST_H
#define EXAMPLES_VULKAN_HOST_H

#include "yard.h"

#include <vulkan/vulkan.h>

/* Each attribute has the binding of its own number. */
enum {
    POSITION,
    USER
};

typedef struct attachment {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} attachment;

typedef struct host {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    VkBuffer buffer; /* the yard_data, then the picture */
    VkDeviceMemory memory;
    void *mapped;
    attachment color, depth;
    VkRenderPass passes[2];
    VkFramebuffer framebuffer;

    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[2][2]; /* by whether they blend, then by whether they mirror */
} host;

host host_create(const yard_data *data);
void host_destroy(const host *app);

void host_begin_frame(const host *app);

/* The first clears, and the second keeps what the first drew. Both bind the yard's buffers. */
void host_begin_pass(const host *app, int phase);

/* Submits, waits, and returns the picture. */
const uint8_t *host_finish_frame(const host *app);

#endif
