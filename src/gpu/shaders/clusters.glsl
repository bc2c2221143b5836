// A thread for each cluster of each item tests it, and lists it if it is to be drawn.
#include "items.glsl"
#include "launch.glsl"
#include "tally.glsl"
#include "sums.glsl"

// Of the volume that its axes would span if they were square. With less, floats cannot invert it.
const float LEAST_VOLUME = 0.05;

struct Cluster {
    uvec4 bounds, cone; // its two texels
    uint slot, flags;   // of its object
    bool is_inside;
};

// Its box, in its object's space and from the centre of that one's bounds.
struct Place {
    vec3 center, extent, reach; // `reach` holds all of the mesh
};

Place place_of(Cluster cluster, uint mesh_box) {
    uvec3 bits = cluster.bounds.xyz;
    vec2 x = unpackHalf2x16(bits.x), y = unpackHalf2x16(bits.y), z = unpackHalf2x16(bits.z);
    vec3 low = vec3(x[0], y[0], z[0]), high = vec3(x[1], y[1], z[1]);
    vec3 shift = uintBitsToFloat(FETCH(geometry, mesh_box).xyz) -
                 uintBitsToFloat(viscull_field(cluster.slot, 6u).xyz);
    vec3 scale = uintBitsToFloat(FETCH(geometry, mesh_box + 1u).xyz);
    return Place(shift + scale * 0.5 * (low + high), scale * 0.5 * (high - low), abs(shift) + scale);
}

Box box_of(Place place, Pose pose, uint eye) {
    vec3 center = center_of(pose, eye);
    return Box(center + pose.axes * place.center, scaled(pose.axes, place.extent),
               make_box(center, scaled(pose.axes, place.reach)).slack);
}

// The test of src/scene/cone.h. It is in the mesh's own space, where mirroring changes nothing.
bool faces_away(Box box, uvec3 bits, mat3 axes, uint eye) {
    vec4 cone = vec4(unpackSnorm2x16(bits.x), unpackSnorm2x16(bits.y));
    mat3 rows = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float volume = dot(rows[0], axes[0]);
    if (!(abs(volume) > LEAST_VOLUME * length(axes[0]) * length(axes[1]) * length(axes[2]) + 1e-30))
        return false;

    bool perspective = frame.eyes[eye].perspective != 0u;
    vec3 sight = (perspective ? box.center : frame.eyes[eye].forward.xyz) * rows / volume;
    float doubt = (perspective ? box.slack : EPSILON) * reach_of(rows) / abs(volume) / LEAST_VOLUME;
    float slack = perspective ? uintBitsToFloat(bits.z) : 0.0;
    return dot(sight, cone.xyz) > cone.w * length(sight) + slack + doubt;
}

uint fate_in_eye(Cluster cluster, Box box, mat3 axes, uint eye) {
    if ((!cluster.is_inside && is_outside(box, false, 0.0, eye)) ||
        is_cut_away(box, false, cluster.slot, cluster.flags, eye))
        return VC_CLUSTER_OUTSIDE;
    if (!has(cluster.flags, VC_IS_GHOST) && faces_away(box, cluster.cone.xyz, axes, eye))
        return VC_CLUSTER_FACING_AWAY;
    bool is_hidden = !has(cluster.flags, VC_IS_THROUGH_WALLS) && is_occluded(box, 0.0, false, eye);
    return is_hidden ? VC_CLUSTER_OCCLUDED : VC_CLUSTER_VISIBLE;
}

uint fate_of(Cluster cluster, uint mesh_box) {
    Pose pose = load_pose(cluster.slot);
    Place place = place_of(cluster, mesh_box);
    uint fate = VC_CLUSTER_OUTSIDE;
    for (uint eye = 0u; eye < EYES && fate != VC_CLUSTER_VISIBLE; eye++)
        fate = min(fate, fate_in_eye(cluster, box_of(place, pose, eye), pose.axes, eye));
    return fate;
}

bool is_drawn(Cluster cluster, uint address, Item item) {
    bool is_tested = item.what.z != VC_NONE;
    uint fate = is_tested ? fate_of(cluster, item.what.z) : VC_CLUSTER_VISIBLE;
    report(fate, frame.tests_clusters);
    if (fate != VC_CLUSTER_VISIBLE || frame.phase == VC_ONLY_PHASE ||
        has(item.rank.x, VC_KEY_ORDERED))
        return fate == VC_CLUSTER_VISIBLE;

    // Both phases read the same old bit, so a clash of hashes only draws a cluster early.
    uint bit = ((cluster.flags >> VC_INDEX_SHIFT) * 0x9e3779b1u + address / 2u) & frame.history_mask;
    bool showed = !is_tested || has(state[frame.old_history + bit / 32u], 1u << bit % 32u);
    if (frame.phase == VC_EARLY_PHASE)
        return showed;
    if (is_tested)
        atomicOr(state[frame.new_history + bit / 32u], 1u << bit % 32u);
    return !showed || has(verdict_of(cluster.slot), FRESH);
}

uint first_item(uint group) {
    return FETCH(items, first_item_address(group)).x;
}

Item item_of(uint job) {
    uint next_group = group_index() + 1u;
    uint last = next_group * THREADS < COUNTER(VC_JOBS) ? first_item(next_group)
                                                        : COUNTER(VC_ITEMS) - 1u;
    SEARCH(found, first_item(group_index()), last, jobs_through(probe) <= job)
    return load_item(found);
}

void main() {
    begin_terms();
    begin_tally();
    uint job = thread_index(), index_count = 0u;
    uvec4 drawn = uvec4(0u);
    if (job < COUNTER(VC_JOBS)) {
        Item item = item_of(job);
        uint address = item.what.y - 2u * (item.jobs - job);
        Cluster cluster = Cluster(FETCH(geometry, address), FETCH(geometry, address + 1u),
                                  item.what.x & ~IS_INSIDE, item.rank.z, has(item.what.x, IS_INSIDE));
        drawn = uvec4(cluster.slot, cluster.bounds.w, item.rank.x, cluster.cone.w);
        index_count = is_drawn(cluster, address, item) ? drawn.w & 0xffffu : 0u;
    }
    add_term(min(index_count, 1u) << 16 | index_count);
    tally(VC_DRAWN_CLUSTERS, min(index_count, 1u));
    tally(VC_DRAWN_INDICES, index_count);
    end_tally();

    add_to_sums(group_index(), uvec2(tallies[VC_DRAWN_CLUSTERS], tallies[VC_DRAWN_INDICES]));
    grow_launch(VC_LAUNCH_INDICES, tally_starts[VC_DRAWN_CLUSTERS], tally_end(VC_DRAWN_CLUSTERS),
                VC_CLUSTERS_A_GROUP);
    if (index_count != 0u) {
        uint place = sum_before(), entry = tally_starts[VC_DRAWN_CLUSTERS] + (place >> 16);
        STORE(target, 2u * entry, drawn);
        STORE(target, 2u * entry + 1u, uvec4(group_index(), place >> 16, place & 0xffffu, 0u));
    }
}
