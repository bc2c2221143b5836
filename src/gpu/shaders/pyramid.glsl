// A workgroup makes a tile of one level from its source, then the levels above it in shared memory.
// Sizes round up, and reads past an edge repeat it, so no row or column is ever lost.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint eye, first_level;
    uvec2 source_size, source_origin;
    uint footprint; // a cell is this many of the source's texels on a side
    uint samples, is_reversed;
};
layout(binding = 1, std430) buffer Pyramid { float pyramid[]; };

shared float tile[VC_PYRAMID_TILE][VC_PYRAMID_TILE];

float source_nearness(uvec2 texel);

// 0 at the far plane, and 1 at the near one.
float nearness_of(float depth) {
    return is_reversed != 0u ? depth : 1.0 - depth;
}

void store(uint step, uvec2 in_tile, float nearness) {
    tile[in_tile.y << step][in_tile.x << step] = nearness;
    if (first_level + step >= frame.eyes[eye].level_count)
        return;
    uvec4 shape = frame.eyes[eye].levels[first_level + step];
    uvec2 cell = gl_WorkGroupID.xy * (VC_PYRAMID_TILE >> step) + in_tile;
    if (all(lessThan(cell, shape.xy)))
        pyramid[shape.z + cell.y * shape.x + cell.x] = nearness;
}

void main() {
    for (uint i = THREAD; i < VC_PYRAMID_TILE * VC_PYRAMID_TILE; i += VC_THREADS) {
        uvec2 in_tile = uvec2(i % VC_PYRAMID_TILE, i / VC_PYRAMID_TILE);
        uvec2 corner = (gl_WorkGroupID.xy * VC_PYRAMID_TILE + in_tile) * footprint;
        float least = 3e38;
        for (uint y = 0u; y < footprint; y++)
            for (uint x = 0u; x < footprint; x++)
                least = min(least, source_nearness(min(corner + uvec2(x, y), source_size - 1u)));
        store(0u, in_tile, least);
    }
    for (uint step = 1u; step < VC_LEVELS_A_PASS; step++) {
        barrier();
        uint side = VC_PYRAMID_TILE >> step;
        uvec2 in_tile = uvec2(THREAD % side, THREAD / side);
        uvec2 a = in_tile << step, b = a + (1u << step - 1u);
        if (in_tile.y < side)
            store(step, in_tile,
                  min(min(tile[a.y][a.x], tile[a.y][b.x]), min(tile[b.y][a.x], tile[b.y][b.x])));
    }
}
