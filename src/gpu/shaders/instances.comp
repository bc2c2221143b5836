#version 450
#extension GL_GOOGLE_include_directive : require
// Appends fresh objects to the instance lists of their meshes and LODs. A workgroup counts in
// shared memory first, and makes one reservation in each list that it adds to.
#include "common.glsl"
#include "window.glsl"

// Lists share these by a hash. One that loses its place reserves object by object.
const uint TALLIES = 4u * VC_THREADS;
shared uint owners[TALLIES], counts[TALLIES], nearests[TALLIES];

// (list, first instance), or VC_NONE.
uvec2 find_list(uint verdict, uvec4 object) {
    if (object.y == VC_NONE || has(object.w, VC_IS_GHOST | VC_IS_THROUGH_WALLS))
        return uvec2(VC_NONE);
    uvec4 lists = FETCH(meshes, lod_of(object.y, verdict) + 1u);
    uvec2 list = has(object.w, VC_IS_MIRRORED) ? lists.zw : lists.xy;
    return is_in_window(list.y) ? list : uvec2(VC_NONE);
}

uint reserve(uint list, uint count, uint nearest) {
    uint at = frame.lists + 2u * (list & ~VC_LONE_LIST);
    if (has(list, VC_LONE_LIST)) {
        store_pair(at, 0u, uvec2(1u, nearest));
        return 0u;
    }
    if (frame.multi_draw > 1u)
        atomicMax(state[at + 1u], nearest);
    return atomicAdd(state[at], count);
}

void main() {
    for (uint i = THREAD; i < TALLIES; i += VC_THREADS)
        owners[i] = counts[i] = nearests[i] = 0u;
    barrier();

    uint slot = open_slot(), verdict = verdict_of(slot);
    uvec4 object = has(verdict, FRESH) ? viscull_field(slot, 0u) : uvec4(VC_NONE);
    uvec2 list = find_list(verdict, object);
    bool is_listed = list.x != VC_NONE;
    uint hash = list.x % TALLIES, place = 0u;
    uint nearness = is_listed && frame.multi_draw > 1u ? ~depth_order(slot, object.w) : 0u;
    if (is_listed)
        atomicMax(owners[hash], list.x);
    barrier();

    bool is_tallied = is_listed && owners[hash] == list.x;
    if (is_tallied) {
        place = atomicAdd(counts[hash], 1u);
        atomicMax(nearests[hash], nearness);
    }
    barrier();
    if (is_tallied && place == 0u)
        counts[hash] = reserve(list.x, counts[hash], nearests[hash]);
    barrier();

    if (is_listed)
        put(list.y + (is_tallied ? counts[hash] + place : reserve(list.x, 1u, nearness)), object.x);
}
