#version 450
#extension GL_GOOGLE_include_directive : require
#include "pyramid.glsl"

float source_nearness(uvec2 texel) {
    return pyramid[frame.eyes[eye].levels[first_level - 1u].z + texel.y * source_size.x + texel.x];
}
