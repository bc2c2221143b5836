// A thread for each object of the open blocks gives it a verdict, and gathers what is drawn of it.
#include "detail.glsl"
#include "tally.glsl"
#include "gather.glsl"

const uint NEVER_CULLED = VC_IS_PINNED | VC_IS_UNBOUNDED;

shared uint verdicts[VC_THREADS / 4u];

struct Object {
    uint slot;
    bool is_inside;
    uvec4 head, mesh;
    Pose pose;
    vec3 extent;
    uint group;
};

Object load_object(uint slot, uint block) {
    uvec4 head = viscull_field(slot, 0u), size = viscull_field(slot, 5u);
    Pose pose = load_pose(slot);
    return Object(slot, has(block, IS_INSIDE), head, head.z == 0u ? uvec4(0u) : mesh_of(head), pose,
                  uintBitsToFloat(size.xyz), size.w);
}

Box box_of(Object object, uint eye) {
    return make_box(center_of(object.pose, eye), scaled(object.pose.axes, object.extent));
}

bool is_in_view(Object object, Box box, uint eye) {
    uint flags = object.head.w;
    bool is_round = has(flags, VC_IS_ROUND);
    if (!has(object.head.z, ~frame.eyes[eye].hidden_layers))
        return false;
    return has(flags, NEVER_CULLED) ||
           ((object.is_inside || !is_outside(box, is_round, object.pose.pixels, eye)) &&
            !is_cut_away(box, is_round, object.slot, flags, eye));
}

bool is_hidden_from(uint eyes, Object object) {
    for (uint eye = 0u; eye < EYES; eye++)
        if (has(eyes, 1u << eye) &&
            !is_occluded(box_of(object, eye), object.pose.pixels, false, eye))
            return false;
    return true;
}

struct Judgement {
    uint fate, lod;
    bool is_inside; // which spares its clusters the planes
};

// Both eyes draw it alike, so its size counts even in one that misses it. The planes come last,
// when only the box must still be held in registers.
Judgement judge(Object object, uint before) {
    uint eyes = 0u, flags = object.head.w;
    float reach = 3e38;
    bool is_small = !has(flags, NEVER_CULLED);
    bool is_inside = frame.tests_clusters != 0u && has(object.mesh.y, VC_HAS_ITEMS);
    for (uint eye = 0u; eye < EYES; eye++) {
        Box box = box_of(object, eye);
        bool needs_radius = frame.eyes[eye].min_pixels != 0.0 || frame.lod_mode == VC_LOD_ERROR;
        float radius = needs_radius ? radius_of(box, has(flags, VC_IS_ROUND)) : 0.0;
        reach = min(reach, lod_reach(box, radius, object.pose.axes, object.mesh, eye));
        is_small = is_small &&
                   is_too_small(box, radius, object.pose.pixels, object.mesh, object.group, eye);
        eyes |= uint(is_in_view(object, box, eye)) << eye;
        is_inside = is_inside && (object.is_inside || is_within_planes(box, eye));
    }
    if (eyes == 0u || is_small)
        return Judgement(eyes == 0u ? VC_OBJECT_OUTSIDE : VC_OBJECT_TOO_SMALL, 0u, false);
    if (!has(flags, NEVER_CULLED | VC_IS_THROUGH_WALLS) && is_hidden_from(eyes, object))
        return Judgement(VC_OBJECT_OCCLUDED, 0u, false);
    uint lod = has(flags, VC_IS_UNBOUNDED) ? 0u : choose_lod(object.mesh, reach, before);
    return Judgement(VC_OBJECT_VISIBLE, lod, is_inside);
}

void main() {
    if (THREAD < VC_THREADS / 4u)
        verdicts[THREAD] = 0u;
    begin_tally();

    uint block = open_block(), slot = slot_in(block), before = verdict_of(slot);
    uint verdict = before & (LOD_BITS | HAS_LOD), place = 0u, user = 0u;
    Source source = NO_SOURCE;
    if (slot != VC_NONE && (frame.phase != VC_EARLY_PHASE || has(before, SHOWS))) {
        Object object = load_object(slot, block);
        Judgement judged =
            object.head.z == 0u ? Judgement(VC_OBJECT_OUTSIDE, 0u, false) : judge(object, before);
        place = report(judged.fate, uint(judged.fate != VC_OBJECT_OUTSIDE));
        if (judged.fate == VC_OBJECT_VISIBLE) {
            // The phases differ only in the pyramid, so what also showed before has been drawn.
            bool was_drawn = frame.phase == VC_LATE_PHASE && has(before, SHOWS);
            // And at the LOD that it had then, which another kernel may have rounded differently.
            verdict = (was_drawn ? verdict : judged.lod | HAS_LOD | FRESH) | SHOWS;
            user = object.head.x;
            source = source_of(slot | (judged.is_inside ? IS_INSIDE : 0u), object.head, object.mesh,
                               center_of(object.pose, 0u), verdict);
            report(VC_OBJECT_UNBOUNDED, uint((object.head.w & NEVER_CULLED) == VC_IS_UNBOUNDED));
        }
    }
    atomicOr(verdicts[THREAD / 4u], verdict << THREAD % 4u * 8u);
    gather(source);

    if (slot != VC_NONE && THREAD % 4u == 0u)
        state[frame.verdicts + slot / 4u] = verdicts[THREAD / 4u];
    // A frame of one phase may be followed by one of two, which must open every block that SHOWS.
    if (slot != VC_NONE && THREAD % VC_LANES == 0u && frame.phase != VC_EARLY_PHASE) {
        uint merged = 0u;
        for (uint i = 0u; i < VC_LANES / 4u; i++)
            merged |= verdicts[THREAD / 4u + i];
        state[frame.showing + slot / VC_LANES] = merged & SHOWS * EACH_BYTE;
    }
    if (has(verdict, SHOWS))
        list_visible(place, user, verdict);
}
