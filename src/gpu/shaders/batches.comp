#version 450
#extension GL_GOOGLE_include_directive : require
// For multi-draw: makes an item of each batch whose list is not empty, at its nearest instance.
#include "common.glsl"

layout(binding = 1, rgba32ui) writeonly uniform uimage2DArray target;

void main() {
    begin_tally();
    uint index = thread_index();
    bool exists = index < frame.batch_count;
    uvec4 batch = exists ? FETCH(meshes, frame.first_batch + index) : uvec4(0u);
    uvec2 list = exists ? load_pair(frame.lists, batch.y) : uvec2(0u);
    uint place = tally(VC_ITEMS, uint(list.x != 0u));
    end_tally();
    if (list.x != 0u)
        STORE(target, tallies[VC_ITEMS] + place, uvec4(batch.x, ~list.y, index, batch.w));
}
