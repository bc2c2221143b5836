#version 450

struct Object {
    vec4 center_and_brightness, half_size;
};

layout(std140, binding = 0) uniform Objects {
    Object objects[43];
};

layout(push_constant) uniform Constants {
    mat4 projection;
    vec4 material;
};

layout(location = 0) in vec4 position;
layout(location = 1) in uint user; // the library binds this one
layout(location = 0) flat out vec4 color;

void main() {
    Object object = objects[user];
    vec3 world = object.center_and_brightness.xyz + object.half_size.xyz * position.xyz;
    gl_Position = projection * vec4(world, 1.0);
    color = vec4(material.rgb * object.center_and_brightness.w, material.a);
}
