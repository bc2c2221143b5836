#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

layout(binding = 4) uniform utexture2DArray viscull_clusters;
layout(binding = 5) uniform utexture2DArray viscull_objects;
layout(binding = 6) uniform utexture2DArray viscull_geometry;
#include "viscull/gpu.glsl"

void main() {
    viscull_corner corner = viscull_pull(uint(gl_VertexIndex));
    place(corner.user, uintBitsToFloat(fetch_vertex(corner.vertex).xyz));
}
