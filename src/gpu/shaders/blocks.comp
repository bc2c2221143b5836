#version 450
#extension GL_GOOGLE_include_directive : require
// A thread for each block lists those that may hold something to draw.
#include "common.glsl"
#include "occlusion.glsl"

const uint ALL_SHOW = SHOWS * 0x01010101u;

bool is_inside(Box box, uint eye) {
    for (uint i = 0u; i < frame.eyes[eye].plane_count; i++)
        if (!is_behind(box, false, -frame.eyes[eye].planes[i]))
            return false;
    return true;
}

// A block is called occluded only if that is the fate of all its objects, so the counts add up.
uint block_fate(uvec4 center, uvec4 extent, uint eye) {
    uint layers = center.w, hidden_layers = frame.eyes[eye].hidden_layers;
    if (!has(layers, ~hidden_layers))
        return VC_OBJECT_OUTSIDE;
    if (extent.w == VC_STRAY_BLOCK)
        return VC_OBJECT_VISIBLE;
    Box box = make_box(less_eye(uintBitsToFloat(center.xyz), vec3(0.0), eye),
                       scaled(mat3(1.0), uintBitsToFloat(extent.xyz)));
    if (is_outside(box, false, 0.0, eye))
        return VC_OBJECT_OUTSIDE;
    bool is_alike = !has(layers, hidden_layers) && is_inside(box, eye);
    return is_alike && is_occluded(box, 0.0, eye) ? VC_OBJECT_OCCLUDED : VC_OBJECT_VISIBLE;
}

bool opens(uint block) {
    uvec4 center = FETCH(blocks, 2u * block), extent = FETCH(blocks, 2u * block + 1u);
    uint fate = VC_OBJECT_OUTSIDE;
    for (uint eye = 0u; eye < frame.eye_count; eye++)
        fate = min(fate, block_fate(center, extent, eye));

    uint first = frame.verdicts + block * (VC_LANES / 4u), end = first + VC_LANES / 4u;
    if (fate == VC_OBJECT_OCCLUDED) {
        report(VC_OBJECT_OCCLUDED, extent.w);
        for (uint i = first; i < end; i++)
            state[i] &= ~ALL_SHOW;
    }
    if (fate != VC_OBJECT_VISIBLE || frame.phase != VC_EARLY_PHASE)
        return fate == VC_OBJECT_VISIBLE;
    uint verdicts = 0u;
    for (uint i = first; i < end; i++)
        verdicts |= state[i];
    return has(verdicts, ALL_SHOW);
}

void main() {
    begin_tally();
    uint block = thread_index();
    bool is_open = block < frame.block_count && opens(block);
    uint place = tally(VC_OPEN_BLOCKS, uint(is_open));
    end_tally();
    if (is_open)
        state[frame.open_blocks + tallies[VC_OPEN_BLOCKS] + place] = block;
}
