#version 450

layout(location = 0) flat in uint user;
layout(location = 0) out vec4 id;
layout(location = 1) out vec4 tint;

void main() {
    id = unpackUnorm4x8(user + 1u);
    tint = vec4(0.0);
}
