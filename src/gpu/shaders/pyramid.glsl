// A thread makes a square of cells of one level from its source, and the cells above them.
// Sizes round up, and reads past an edge repeat it, so no row or column is ever lost.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint eye, first_level;
    uvec2 source_size, source_origin;
    uint footprint; // a cell is this many of the source's texels on a side; it is even
    uint samples, is_reversed;
};
layout(binding = 1, std430) buffer Pyramid {
    float pyramid[];
};

float source_nearness(uvec2 texel);

// 0 at the far plane, and 1 at the near one.
float nearness_of(float depth) {
    return is_reversed != 0u ? depth : 1.0 - depth;
}

// Returns `nearness`.
float store(uint level, uvec2 cell, float nearness) {
    uvec4 shape = frame.eyes[eye].levels[level];
    if (level < frame.eyes[eye].level_count && all(lessThan(cell, shape.xy)))
        pyramid[shape.z + cell.y * shape.x + cell.x] = nearness;
    return nearness;
}

#define LEAST_OF_FOUR(of, first)                                                                   \
    min(min(of(first), of(first + uvec2(1u, 0u))), min(of(first + uvec2(0u, 1u)), of(first + 1u)))

float clamped_source(uvec2 texel) {
    return source_nearness(min(texel, source_size - 1u));
}

float make_lowest(uvec2 cell) {
    float least = 3e38;
    for (uint y = 0u; y < footprint; y += 2u)
        for (uint x = 0u; x < footprint; x += 2u)
            least = min(least, LEAST_OF_FOUR(clamped_source, cell * footprint + uvec2(x, y)));
    return store(first_level, cell, least);
}

float make_middle(uvec2 cell) {
    float least = 3e38;
    for (uint i = 0u; i < 4u; i++)
        least = min(least, make_lowest(2u * cell + uvec2(i % 2u, i / 2u)));
    return store(first_level + 1u, cell, least);
}

void main() {
    uvec2 threads = uvec2(VC_PYRAMID_COLUMNS, VC_THREADS / VC_PYRAMID_COLUMNS);
    uvec2 cell = gl_WorkGroupID.xy * threads + uvec2(THREAD % threads.x, THREAD / threads.x);
    float least = 3e38;
    for (uint i = 0u; i < 4u; i++)
        least = min(least, make_middle(2u * cell + uvec2(i % 2u, i / 2u)));
    store(first_level + 2u, cell, least);
}
