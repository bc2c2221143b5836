#version 450
#extension GL_GOOGLE_include_directive : require
// Sizes the next indirect dispatches to a counter.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint counter, each_group_takes;
};
layout(binding = 1, std430) buffer Arguments {
    uint arguments[];
};

void main() {
    uint groups = vc_divide_up(COUNTER(counter), each_group_takes);
    uint rows = vc_group_rows(groups, frame.group_limit);
    if (THREAD < 3u)
        arguments[THREAD] = uvec3(vc_divide_up(groups, rows), rows, 1u)[THREAD];
}
