#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 2) uniform texture2D source;
#include "extract.glsl"
