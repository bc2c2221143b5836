#version 450
#extension GL_GOOGLE_include_directive : require
#include "pyramid.glsl"

layout(binding = 15) uniform texture2DMS depth;

float source_nearness(uvec2 texel) {
    float least = 1.0;
    for (int i = 0; i < int(samples); i++)
        least = min(least, nearness_of(texelFetch(depth, ivec2(source_origin + texel), i).x));
    return least;
}
