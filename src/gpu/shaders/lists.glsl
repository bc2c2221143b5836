// Reserves room in the instance lists, and makes items. Every thread must call both, once.
#include "items.glsl"
#include "window.glsl"

// ---- Lists -------------------------------------------------------------------------------------

// Lists share these by a hash. One that loses its place reserves thread by thread. More places would
// leave room for fewer workgroups at once.
shared uint owners[THREADS], counts[THREADS], nearests[THREADS];

// (list, first instance), or VC_NONE. `lod` is where it is in `meshes`.
uvec2 find_list(uint lod, uint flags) {
    uvec4 lists = FETCH(meshes, lod + 1u);
    uvec2 list = has(flags, VC_IS_MIRRORED) ? lists.zw : lists.xy;
    bool is_here = is_in_window(list.y) && !has(flags, VC_IS_GHOST | VC_IS_THROUGH_WALLS);
    return is_here ? list : uvec2(VC_NONE);
}

uint reserve_alone(uint list, uint count, uint nearness) {
    uint at = frame.lists + 2u * (list & ~VC_LONE_LIST);
    if (has(list, VC_LONE_LIST)) {
        store_pair(at, 0u, uvec2(1u, nearness));
        return 0u;
    }
    if (frame.multi_draw > 1u)
        atomicMax(state[at + 1u], nearness);
    return atomicAdd(state[at], count);
}

// Returns a place in the list, or VC_NONE for no list. The workgroup counts in shared memory, and
// then makes one reservation in each list that it adds to.
uint reserve(uint list, uint count, uint depth) {
    owners[THREAD] = counts[THREAD] = nearests[THREAD] = 0u;
    barrier();
    uint hash = list % THREADS, place = 0u;
    if (list != VC_NONE)
        atomicMax(owners[hash], list);
    barrier();

    bool is_tallied = list != VC_NONE && owners[hash] == list;
    if (is_tallied) {
        place = atomicAdd(counts[hash], count);
        atomicMax(nearests[hash], ~depth);
    }
    barrier();
    if (is_tallied && place == 0u)
        counts[hash] = reserve_alone(list, counts[hash], nearests[hash]);
    else if (!is_tallied)
        place = list == VC_NONE ? VC_NONE : reserve_alone(list, count, ~depth);
    barrier();
    return is_tallied ? counts[hash] + place : place;
}

// ---- Items -------------------------------------------------------------------------------------

// What a thread may make items of.
struct Source {
    uint slot, verdict, lod, depth;
    uvec4 object;
    uvec2 list;
    bool opens_list; // it took the first place there
    bool has_others; // some part may be drawn in another way
};

const Source NO_SOURCE = Source(0u, 0u, 0u, 0u, uvec4(0u), uvec2(VC_NONE), false, false);

bool is_item(Source source, uint key) {
    if (vc_is_listed(key))
        return source.opens_list && frame.multi_draw > 1u;
    if (window_start != 0u)
        return false;
    // An object that was drawn early may still have clusters that were not.
    return has(key, VC_KEY_ORDERED) ? frame.phase != VC_EARLY_PHASE
                                    : has(source.verdict, FRESH) || frame.tests_clusters != 0u;
}

// Its key is VC_NONE if the part makes none.
Item make_item(Source source, uint part) {
    uvec4 head = FETCH(meshes, part);
    uint key = vc_draw_key(head.x, head.y, source.object.w), list = source.list.x & ~VC_LONE_LIST;
    // An object may change its slot. It keeps its index, which is above its flags.
    uvec4 rank = uvec4(is_item(source, key) ? key : VC_NONE,
                       has(key, VC_KEY_ORDERED) ? ~source.depth : source.depth,
                       vc_is_listed(key) ? list : source.object.w, part);
    if (has(key, VC_KEY_COMPACTED)) {
        bool is_tested = frame.tests_clusters != 0u && !has(source.object.w, VC_IS_WHOLE);
        uint mesh_box = FETCH(meshes, part + 1u).w;
        return Item(rank, head.w,
                    uvec3(source.slot, head.z + 2u * head.w, is_tested ? mesh_box : VC_NONE));
    }
    return Item(rank, 0u,
                vc_is_listed(key) ? uvec3(list, source.list.y, 0u)
                                  : uvec3(source.slot, source.object.x, 0u));
}

// It ends the tally.
void add_items(Source source) {
    bool has_any = source.opens_list || source.has_others;
    uvec2 parts = has_any ? FETCH(meshes, source.lod).zw : uvec2(0u), total = uvec2(0u);
    for (uint i = 0u; i < parts.y; i++) {
        Item item = make_item(source, parts.x + 2u * i);
        total += item.rank.x == VC_NONE ? uvec2(0u) : uvec2(1u, item.jobs);
    }
    uint place = tally(VC_ITEMS, total.x);
    tally(VC_JOBS, total.y);
    end_tally();

    place += tally_starts[VC_ITEMS];
    for (uint i = 0u; i < (total.x == 0u ? 0u : parts.y); i++) {
        Item item = make_item(source, parts.x + 2u * i);
        if (item.rank.x != VC_NONE)
            store_item(place++, item);
    }
}
