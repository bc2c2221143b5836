// What every kernel shares: the frame, the scene, and ways for a workgroup to act as one.
// A resource's name is its role in the plan, and one that a kernel does not use is stripped.
#extension GL_EXT_samplerless_texture_functions : require
#include "layout.h"

layout(local_size_x = VC_THREADS) in;

layout(binding = 5, std140) uniform Frame {
    vc_gpu_frame frame;
};
layout(binding = 0, std430) buffer State {
    uint state[];
};

layout(binding = 6) uniform utexture2DArray blocks;
layout(binding = 7) uniform utexture2DArray objects;
layout(binding = 8) uniform utexture2DArray traits;
layout(binding = 9) uniform utexture2DArray meshes;
layout(binding = 10) uniform utexture2DArray geometry;
layout(binding = 11) uniform utexture2DArray items;    // (key, depth, slot or batch, part)
layout(binding = 12) uniform utexture2DArray starts;   // an item's first job in its workgroup
layout(binding = 13) uniform utexture2DArray jobs;     // (slot, cluster, key, place or VC_NONE)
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

// Folding into rows may add a few groups past the last.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * VC_THREADS + THREAD;
}

// ---- Counting, with one global atomic a workgroup. Every thread must begin and end. ------------

shared uint tallies[VC_COUNTERS];

void begin_tally() {
    if (THREAD < VC_COUNTERS)
        tallies[THREAD] = 0u;
    barrier();
}

// Add tallies[counter] to the result after end_tally, and it is a place that no other thread has.
uint tally(uint counter, uint amount) {
    return amount == 0u ? 0u : atomicAdd(tallies[counter], amount);
}

// For counters that only a readback wants.
uint report(uint counter, uint amount) {
    return tally(counter, frame.reports * amount);
}

void end_tally() {
    barrier();
    if (THREAD < VC_COUNTERS && tallies[THREAD] != 0u)
        tallies[THREAD] = atomicAdd(COUNTER(THREAD), tallies[THREAD]);
    barrier();
}

// ---- Prefix sums -------------------------------------------------------------------------------

const uint ROW = 8u;
shared uvec2 terms[VC_THREADS], row_sums[VC_THREADS / ROW];

// The sum of the terms of the threads before this one. Every thread must call it, once.
uvec2 sum_before(uvec2 term) {
    terms[THREAD] = term;
    barrier();
    uvec2 sum = uvec2(0u);
    for (uint i = THREAD / ROW * ROW; i < THREAD; i++)
        sum += terms[i];
    if (THREAD % ROW == ROW - 1u)
        row_sums[THREAD / ROW] = sum + term;
    barrier();
    for (uint row = 0u; row < THREAD / ROW; row++)
        sum += row_sums[row];
    return sum;
}

uvec2 load_pair(uint first, uint index) {
    return uvec2(state[first + 2u * index], state[first + 2u * index + 1u]);
}

void store_pair(uint first, uint index, uvec2 pair) {
    state[first + 2u * index] = pair.x;
    state[first + 2u * index + 1u] = pair.y;
}

// sum_before, which also leaves the workgroup's total for scan.comp. `count` threads have a term.
uvec2 sum_for_scan(uvec2 term, uint count, uint sums) {
    uvec2 sum = sum_before(term);
    if (thread_index() < count && (THREAD == VC_THREADS - 1u || thread_index() == count - 1u))
        store_pair(sums, group_index(), sum + term);
    return sum;
}

// ---- Verdicts: what objects.comp has decided ---------------------------------------------------

const uint LOD_BITS = 15u;
const uint HAS_LOD = 16u; // one has been chosen before
const uint SHOWS = 32u;   // in the early phase, it showed last frame
const uint FRESH = 64u;   // this phase is the one to draw its opaque parts

// For a kernel with a thread for each lane of the open blocks. VC_NONE past the last.
uint open_slot() {
    uint place = thread_index() / VC_LANES;
    if (place >= COUNTER(VC_OPEN_BLOCKS))
        return VC_NONE;
    return state[frame.open_blocks + place] * VC_LANES + THREAD % VC_LANES;
}

uint verdict_of(uint slot) {
    return slot == VC_NONE ? 0u : state[frame.verdicts + slot / 4u] >> slot % 4u * 8u & 255u;
}

// Where a LOD is in `meshes`.
uint lod_of(uint mesh, uint verdict) {
    return FETCH(meshes, mesh).x + 2u * (verdict & LOD_BITS);
}

// An integer that grows with the depth of an object's centre.
uint depth_order(uint slot, uint flags) {
    vec3 center = viscull_center(slot, frame.eyes[0].position.xyz, frame.eyes[0].rest.xyz);
    uint bits = floatBitsToUint(dot(center, frame.eyes[0].forward.xyz));
    return has(flags, VC_IS_UNBOUNDED) ? VC_NONE : bits >> 31 == 0u ? bits | 0x80000000u : ~bits;
}

// The vertex that a merged draw's indices count from.
uint window_base(uint key) {
    return (key >> VC_KEY_WINDOW_SHIFT) % VC_KEY_WINDOWS << frame.page_bits + VC_CORNER_BITS - 1u;
}
