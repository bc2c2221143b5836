#version 450
#extension GL_GOOGLE_include_directive : require
// Scatters changed texels into a sheet.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint texel_count;
};
layout(binding = 1, std430) readonly buffer Texels {
    uvec4 texels[];
};
layout(binding = 2, std430) readonly buffer Addresses {
    uint addresses[];
};
layout(binding = 3, rgba32ui) writeonly uniform uimage2DArray target;

void main() {
    uint i = thread_index();
    if (i < texel_count)
        STORE(target, addresses[i], texels[i]);
}
