#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

layout(location = 0) in vec3 position;

void main() {
    place(fetch_vertex(uint(gl_VertexIndex)).w, position);
}
