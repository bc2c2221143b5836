#version 450
#extension GL_GOOGLE_include_directive : require
// Makes an item of each part that this phase draws and no instance list holds.
#include "common.glsl"

layout(binding = 1, rgba32ui) writeonly uniform uimage2DArray target;

// VC_NONE if the part is no item.
uint item_key(uint part, uint flags, uint verdict) {
    uvec4 keys = FETCH(meshes, part);
    uint key = vc_draw_key(keys.x, keys.y, flags);
    // An object that was drawn early may still have clusters that were not.
    bool is_due = has(key, VC_KEY_ORDERED) ? frame.phase != VC_EARLY_PHASE
                                           : has(verdict, FRESH) || frame.tests_clusters != 0u;
    return is_due && !vc_is_listed(key) ? key : VC_NONE;
}

void main() {
    begin_tally();
    uint slot = open_slot(), verdict = verdict_of(slot), count = 0u;
    uvec4 object = has(verdict, SHOWS) ? viscull_field(slot, 0u) : uvec4(VC_NONE);
    uvec2 parts = object.y == VC_NONE ? uvec2(0u) : FETCH(meshes, lod_of(object.y, verdict)).zw;
    for (uint i = 0u; i < parts.y; i++)
        count += uint(item_key(parts.x + 2u * i, object.w, verdict) != VC_NONE);
    uint place = tally(VC_ITEMS, count);
    end_tally();
    if (count == 0u)
        return;

    place += tallies[VC_ITEMS];
    uint depth = depth_order(slot, object.w);
    for (uint i = 0u; i < parts.y; i++) {
        uint part = parts.x + 2u * i, key = item_key(part, object.w, verdict);
        if (key != VC_NONE)
            STORE(target, place++,
                  uvec4(key, has(key, VC_KEY_ORDERED) ? ~depth : depth, slot, part));
    }
}
