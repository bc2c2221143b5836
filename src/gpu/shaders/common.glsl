// What every kernel shares: the frame, the scene, and ways for a workgroup to act as one.
// A resource's name is its role in the plan, and one that a kernel does not use is stripped.
#extension GL_EXT_samplerless_texture_functions : require
#include "layout.h"

#ifndef THREADS
#define THREADS VC_THREADS
#endif
layout(local_size_x = THREADS) in;

layout(binding = 5, std140) uniform Frame {
    vc_gpu_frame frame;
};
#ifndef STATE_ACCESS
#define STATE_ACCESS
#endif
layout(binding = 0, std430) STATE_ACCESS buffer State {
    uint state[];
};

layout(binding = 6) uniform utexture2DArray blocks;
layout(binding = 7) uniform utexture2DArray objects;
layout(binding = 8) uniform utexture2DArray traits;
layout(binding = 9) uniform utexture2DArray meshes;
layout(binding = 10) uniform utexture2DArray geometry;
layout(binding = 11) uniform utexture2DArray items;    // see items.glsl
layout(binding = 13) uniform utexture2DArray jobs;     // (slot, data, key, sizes), (group, place)
layout(binding = 14) uniform utexture2DArray clusters; // (slot, data, first index, key)

#define viscull_objects objects
#define viscull_geometry geometry
#define viscull_clusters clusters
#include "viscull/gpu.glsl"

#define FETCH(sheet, at) texelFetch(sheet, viscull_texel(at), 0)
#define STORE(sheet, at, value) imageStore(sheet, viscull_texel(at), value)
#define COUNTER(name) state[frame.counters + (name)]
#define THREAD gl_LocalInvocationIndex

// Sets `found` to the first of `low` to `high` - 1 that is not `before`, an expression of `probe`.
#define SEARCH(found, low, high, before)                                                           \
    uint found = low;                                                                              \
    for (uint end = high; found < end;) {                                                          \
        uint probe = found + (end - found) / 2u;                                                   \
        if (before)                                                                                \
            found = probe + 1u;                                                                    \
        else                                                                                       \
            end = probe;                                                                           \
    }

bool has(uint set, uint any) {
    return (set & any) != 0u;
}

// In OpenGL ES these builtins are of low precision, and so is a shift by one, unless it is returned.
uint highest_bit(uint set) {
    return uint(findMSB(int(set)));
}

uint lowest_bit(uint set) {
    return uint(findLSB(int(set)));
}

// Folding into rows may add a few groups past the last.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * THREADS + THREAD;
}

// For a kernel whose workgroups take turns, when there is more work than one turn's.
uint threads_in_all() {
    return gl_NumWorkGroups.x * gl_NumWorkGroups.y * THREADS;
}

uvec2 load_pair(uint first, uint index) {
    return uvec2(state[first + 2u * index], state[first + 2u * index + 1u]);
}

// ---- Verdicts: what objects.glsl has decided ---------------------------------------------------

const uint LOD_BITS = 15u;
const uint HAS_LOD = 16u; // one has been chosen before
const uint SHOWS = 32u;   // in the early phase, it showed last frame
const uint FRESH = 64u;   // this phase is the one to draw its opaque parts

const uint EACH_BYTE = 0x01010101u;
const uint IS_INSIDE = 0x80000000u; // with a block or a slot: no plane of any eye crosses it

// These two are for a kernel with a thread for each lane of the open blocks. VC_NONE past the last.
uint open_block() {
    uint place = thread_index() / VC_LANES;
    if (frame.opens_all != 0u)
        return place < frame.block_count ? place : VC_NONE;
    return place < COUNTER(VC_OPEN_BLOCKS) ? state[frame.open_blocks + place] : VC_NONE;
}

uint slot_in(uint block) {
    return block == VC_NONE ? VC_NONE : (block & ~IS_INSIDE) * VC_LANES + THREAD % VC_LANES;
}

uint verdict_of(uint slot) {
    return slot == VC_NONE ? 0u : state[frame.verdicts + slot / 4u] >> slot % 4u * 8u & 255u;
}

// Where a LOD is in `meshes`.
uint lod_of(uvec4 mesh, uint verdict) {
    return mesh.x + 2u * (verdict & LOD_BITS);
}

// An integer that grows with the depth.
uint depth_order(float depth) {
    uint bits = floatBitsToUint(depth);
    return bits >> 31 == 0u ? bits | 0x80000000u : ~bits;
}

// The vertex that a merged draw's indices count from.
uint window_base(uint key) {
    return (key >> VC_KEY_WINDOW_SHIFT) % VC_KEY_WINDOWS << frame.page_bits + VC_CORNER_BITS - 1u;
}
