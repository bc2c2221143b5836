#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uint user;

void main() {
    place(user, position);
}
