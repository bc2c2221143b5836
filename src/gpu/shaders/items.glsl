// An item is a thing to sort: an object's part that is compacted or blended, or for multi-draw a
// part's list of instances.

layout(binding = 2, rgba32ui) writeonly uniform uimage2DArray target;

struct Item {
    uvec4 rank; // (key, depth, the object's index and flags or the list, part)
    uint jobs;  // its clusters, and those of the items before it in its sorted run
    // Compacted: (slot, the end of its clusters, its mesh's box if they are to be tested).
    // Listed: (list, first instance).
    // Otherwise: (slot, user).
    uvec3 what;
};

uvec4 rank_of(uint index) {
    return FETCH(items, 2u * index);
}

uint jobs_through(uint index) {
    return FETCH(items, 2u * index + 1u).x;
}

Item load_item(uint index) {
    uvec4 second = FETCH(items, 2u * index + 1u);
    return Item(rank_of(index), second.x, second.yzw);
}

void store_item(uint index, Item item) {
    STORE(target, 2u * index, item.rank);
    STORE(target, 2u * index + 1u, uvec4(item.jobs, item.what));
}

// After all items: for each workgroup of clusters.glsl, the item that its first job belongs to.
uint first_item_address(uint group) {
    return 2u * frame.item_capacity + group;
}

// The order does not depend on slots or on which thread came first, so nothing flickers. A loop or
// a branch here would be most of the sort's time.
bool precedes(uvec4 a, uvec4 b, bool wins_ties) {
    bvec4 less = lessThan(a, b), same = equal(a, b);
    bool by_last = mix(less.w, wins_ties, same.w), by_half = mix(less.z, by_last, same.z);
    return mix(less.x, mix(less.y, by_half, same.y), same.x);
}
