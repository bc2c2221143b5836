#version 450
#extension GL_GOOGLE_include_directive : require
// One pass of a merge sort. Each item finds its own place by searching the runs beside its own.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint run;
};
layout(binding = 1, rgba32ui) writeonly uniform uimage2DArray target;

// No two items tie, so the order does not depend on the order in which threads listed them.
bool precedes(uvec4 a, uvec4 b) {
    if (a.xy != b.xy)
        return a.x != b.x ? a.x < b.x : a.y < b.y;
    if (a.z == b.z)
        return a.w < b.w;
    // An object may change its slot, and would then flicker. It keeps its index.
    bool blends = has(a.x, VC_KEY_ORDERED);
    uint first = blends ? viscull_field(a.z, 0u).w >> VC_INDEX_SHIFT : 0u;
    uint second = blends ? viscull_field(b.z, 0u).w >> VC_INDEX_SHIFT : 0u;
    return first != second ? first < second : a.z < b.z;
}

void main() {
    uint index = thread_index(), count = COUNTER(VC_ITEMS);
    if (index >= count)
        return;
    uvec4 item = FETCH(items, index);
    uint first = index - index % (VC_SORT_WAYS * run), place = first + index % run;
    for (uint start = first; start < min(first + VC_SORT_WAYS * run, count); start += run) {
        if (index - start < run)
            continue;
        SEARCH(found, start, min(start + run, count), precedes(FETCH(items, probe), item))
        place += found - start;
    }
    STORE(target, place, item);
}
