#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

// The start of the renderer's frame, and its table of vertices, whose first row holds them all.
layout(std140, binding = 0) uniform Camera {
    mat4 to_clip;
    vec4 eye, eye_rest;
};
layout(binding = 3) uniform utexture2D vertices;

layout(binding = 4) uniform utexture2DArray viscull_clusters;
layout(binding = 5) uniform utexture2DArray viscull_objects;
layout(binding = 6) uniform utexture2DArray viscull_geometry;
#include "viscull/gpu.glsl"

layout(location = 0) flat out uint user;

void main() {
    viscull_corner corner = viscull_pull(uint(gl_VertexIndex));
    vec3 position = uintBitsToFloat(texelFetch(vertices, ivec2(corner.vertex, 0), 0).xyz);
    gl_Position =
        to_clip * vec4(viscull_transform(corner.slot, position, eye.xyz, eye_rest.xyz), 1.0);
    user = corner.user;
}
