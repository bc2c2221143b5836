#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) out vec4 id;
layout(location = 1) out vec4 tint;

// What is blended leaves the id alone. To the tint it adds a count of 1 and six bits of a hash of
// its id, so the sum does not depend on the order.
void main() {
    cut_by_sections();
    bool is_blended = material.color.a < 1.0;
    uint hash = (object + 1u) * 0x9e3779b1u;
    id = is_blended ? vec4(0.0) : unpackUnorm4x8(object + 1u);
    tint = is_blended ? vec4(1u, hash >> 29, hash >> 26 & 7u, 0u) / 255.0 : vec4(0.0);
}
