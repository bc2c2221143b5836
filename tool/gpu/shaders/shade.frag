#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec3 across = normalize(dFdx(from_eye_at_center)), along = normalize(dFdy(from_eye_at_center));
    cut_by_sections();
    vec3 normal = cross(across, along) * frame.sky.w; // towards the eye
    normal = dot(normal, normal) > 0.0 ? normalize(normal) : frame.sky.xyz;

    vec3 sun = normalize(frame.sky.xyz + 0.6 * frame.sky.yzx + 0.35 * frame.sky.zxy);
    float light = 0.35 + 0.15 * dot(normal, frame.sky.xyz) + 0.5 * max(dot(normal, sun), 0.0);
    color = vec4(pow(material.color.rgb * light, vec3(1.0 / 2.2)), 1.0) * material.color.a;
}
