#version 450
#extension GL_GOOGLE_include_directive : require
#include "pyramid.glsl"

layout(binding = 15) uniform texture2D depth;

float source_nearness(uvec2 texel) {
    return nearness_of(texelFetch(depth, ivec2(source_origin + texel), 0).x);
}
