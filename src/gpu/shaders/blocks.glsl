// A thread for each block drops it, or lists it to be looked into.
#include "launch.glsl"
#include "tally.glsl"

// Its fate, and IS_INSIDE or 0. It is called occluded only if that is the fate of all its objects,
// so the counts add up.
uvec2 judge(uvec4 center, uvec4 extent, uint eye) {
    uint layers = center.w, hidden_layers = frame.eyes[eye].hidden_layers;
    if (!has(layers, ~hidden_layers))
        return uvec2(VC_OBJECT_OUTSIDE, 0u);
    if (extent.w == VC_STRAY_BLOCK)
        return uvec2(VC_OBJECT_VISIBLE, 0u);
    Box box = block_box(center, extent, eye);
    if (is_outside(box, false, 0.0, eye))
        return uvec2(VC_OBJECT_OUTSIDE, 0u);
    if (has(layers, hidden_layers) || !is_within_planes(box, eye))
        return uvec2(VC_OBJECT_VISIBLE, 0u);
    bool is_hidden = is_occluded(box, 0.0, true, eye);
    return uvec2(is_hidden ? VC_OBJECT_OCCLUDED : VC_OBJECT_VISIBLE, IS_INSIDE);
}

void rewrite_verdicts(uint block, uint kept_bits, uint new_bits) {
    uint first = frame.verdicts + block * (VC_LANES / 4u);
    for (uint i = first; i < first + VC_LANES / 4u; i++)
        state[i] = state[i] & kept_bits * EACH_BYTE | new_bits * EACH_BYTE;
}

// Its entry among the open blocks, or VC_NONE.
uint look_at(uint block) {
    bool showed = frame.phase != VC_ONLY_PHASE && state[frame.showing + block] != 0u;
    if (frame.phase == VC_EARLY_PHASE && !showed)
        return VC_NONE;
    uvec4 center = FETCH(blocks, 2u * block), extent = FETCH(blocks, 2u * block + 1u);
    uint fate = VC_OBJECT_OUTSIDE, inside = IS_INSIDE;
    for (uint eye = 0u; eye < EYES; eye++) {
        uvec2 judged = judge(center, extent, eye);
        fate = min(fate, judged.x);
        inside &= judged.y;
    }

    if (fate == VC_OBJECT_OCCLUDED)
        report(VC_OBJECT_OCCLUDED, extent.w);
    if (fate == VC_OBJECT_OCCLUDED && showed) {
        rewrite_verdicts(block, 255u & ~SHOWS, 0u);
        state[frame.showing + block] = 0u;
    }
    return fate == VC_OBJECT_VISIBLE ? block | inside : VC_NONE;
}

// After end_tally.
void list_open_block(uint place, uint entry) {
    uint start = tally_starts[VC_OPEN_BLOCKS];
    grow_launch(VC_LAUNCH_OBJECTS, start, tally_end(VC_OPEN_BLOCKS), VC_BLOCKS_A_GROUP);
    if (entry != VC_NONE)
        state[frame.open_blocks + start + place] = entry;
}

#ifndef COPIES_BLOCKS
void main() {
    begin_tally();
    uint entry = thread_index() < frame.block_count ? look_at(thread_index()) : VC_NONE;
    uint place = tally(VC_OPEN_BLOCKS, uint(entry != VC_NONE));
    end_tally();
    list_open_block(place, entry);
}
#endif
