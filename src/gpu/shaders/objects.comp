#version 450
#extension GL_GOOGLE_include_directive : require
// A thread for each object of the open blocks gives it a verdict.
#include "common.glsl"
#include "bounds.glsl"
#include "detail.glsl"

layout(binding = 2, std430) buffer Visible { uvec2 visible[]; };

const uint NEVER_CULLED = VC_IS_PINNED | VC_IS_UNBOUNDED;

shared uint verdicts[VC_THREADS / 4u];

uint object_fate(Box box, float radius, uint slot, uvec4 object, uvec4 mesh, uint eye) {
    uint flags = object.w;
    if (!has(object.z, ~frame.eyes[eye].hidden_layers))
        return VC_OBJECT_OUTSIDE;
    if (has(flags, NEVER_CULLED))
        return VC_OBJECT_VISIBLE;
    bool is_round = has(flags, VC_IS_ROUND);
    float pixels = uintBitsToFloat(viscull_field(slot, 4u).w);
    if (is_outside(box, is_round, pixels, eye) || is_cut_away(box, is_round, slot, flags, eye))
        return VC_OBJECT_OUTSIDE;
    if (is_too_small(box, radius, pixels, mesh, viscull_field(slot, 5u).w, eye))
        return VC_OBJECT_TOO_SMALL;
    bool is_hidden = !has(flags, VC_IS_THROUGH_WALLS) && is_occluded(box, pixels, eye);
    return is_hidden ? VC_OBJECT_OCCLUDED : VC_OBJECT_VISIBLE;
}

// The best fate that either eye gives it, and the finer LOD.
uvec2 judge(uint slot, uvec4 object, uint before) {
    uvec4 mesh = object.y == VC_NONE ? uvec4(0u) : FETCH(meshes, object.y);
    uint fate = VC_OBJECT_OUTSIDE;
    float reach = 3e38;
    for (uint eye = 0u; eye < frame.eye_count; eye++) {
        Box box = object_box(slot, eye);
        float radius = radius_of(box, has(object.w, VC_IS_ROUND));
        fate = min(fate, object_fate(box, radius, slot, object, mesh, eye));
        reach = min(reach, lod_reach(box, radius, slot, mesh, eye));
    }
    bool has_choice = fate == VC_OBJECT_VISIBLE && !has(object.w, VC_IS_UNBOUNDED);
    return uvec2(fate, has_choice ? choose_lod(mesh, reach, before) : 0u);
}

void main() {
    if (THREAD < VC_THREADS / 4u)
        verdicts[THREAD] = 0u;
    begin_tally();

    uint slot = open_slot(), before = verdict_of(slot);
    uvec4 object = slot == VC_NONE ? uvec4(0u) : viscull_field(slot, 0u);
    bool showed = has(before, SHOWS), is_early = frame.phase == VC_EARLY_PHASE;
    bool is_due = object.z != 0u && (showed || !is_early);
    uvec2 judged = is_due ? judge(slot, object, before) : uvec2(VC_OBJECT_OUTSIDE, 0u);
    uint fate = judged.x, lod = judged.y;

    // The phases differ only in the pyramid, so what shows now and showed before has been drawn.
    bool shows = fate == VC_OBJECT_VISIBLE, is_fresh = shows && !(frame.phase == VC_LATE_PHASE && showed);
    uint verdict = shows ? lod | HAS_LOD | SHOWS : before & (LOD_BITS | HAS_LOD);
    atomicOr(verdicts[THREAD / 4u], (verdict | (is_fresh ? FRESH : 0u)) << THREAD % 4u * 8u);

    uint place = report(fate, uint(fate != VC_OBJECT_OUTSIDE));
    report(VC_OBJECT_UNBOUNDED, uint(shows && (object.w & NEVER_CULLED) == VC_IS_UNBOUNDED));
    end_tally();

    if (slot != VC_NONE && THREAD % 4u == 0u)
        state[frame.verdicts + slot / 4u] = verdicts[THREAD / 4u];
    place += tallies[VC_OBJECT_VISIBLE];
    if (shows && place < frame.report_capacity)
        visible[place] = uvec2(object.x, lod);
}
