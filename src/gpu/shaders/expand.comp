#version 450
#extension GL_GOOGLE_include_directive : require
// Numbers the clusters of the sorted items, so that each can be a job for one thread.
#include "common.glsl"

layout(binding = 1, rgba32ui) writeonly uniform uimage2DArray target;

void main() {
    uint index = thread_index(), count = COUNTER(VC_ITEMS);
    uvec4 item = index < count ? FETCH(items, index) : uvec4(0u);
    uint cluster_count = has(item.x, VC_KEY_COMPACTED) ? FETCH(meshes, item.w).w : 0u;
    uint start = sum_for_scan(uvec2(cluster_count, 0u), count, frame.item_sums).x;
    if (index < count)
        STORE(target, index, uvec4(start));
}
