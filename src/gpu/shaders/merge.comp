#version 450
#extension GL_GOOGLE_include_directive : require
// Merges sorted runs as sort.glsl does, but many at a time, and several threads share an item's
// searches. The number of passes is fixed, so the runs in each follow from the number of items.
#define STATE_ACCESS readonly // as in sort.glsl
#include "common.glsl"
#include "items.glsl"

layout(binding = 4, std140) uniform Pass {
    uint merges_done;
};

const uint ITEMS_A_TURN = THREADS / VC_SEARCHERS;
const uint WRITERS = VC_LANES / ITEMS_A_TURN; // of an item's searchers; the rest can stop early

shared uvec2 shares[THREADS];

// The items of a run that precede one, and their jobs.
uvec2 count_before(uvec4 rank, uint index, uint start, uint stop) {
    SEARCH(found, start, stop, precedes(rank_of(probe), rank, start < index))
    return uvec2(found - start, found > start ? jobs_through(found - 1u) : 0u);
}

// Tells each workgroup of clusters.glsl whose first job is this item's where its search starts.
void mark_first_jobs(uint index, Item item, uint own_jobs, uint searcher) {
    uint first = vc_divide_up(item.jobs - own_jobs, VC_THREADS) + searcher;
    for (uint group = first; group * VC_THREADS < item.jobs; group += WRITERS)
        STORE(target, first_item_address(group), uvec4(index));
}

// A searcher's share of the items that go before one, and of their jobs.
uvec2 search_runs(Item item, uint index, uint searcher, uint count, uint run, uint ways) {
    uint own = index / run * run, first = own - own % (ways * run);
    uint last = min(first + ways * run, count);
    uvec2 before = searcher == 0u ? uvec2(first + index - own, item.jobs) : uvec2(0u);
    for (uint start = first + searcher * run; start < last; start += VC_SEARCHERS * run)
        if (start != own)
            before += count_before(item.rank, index, start, min(start + run, last));
    return before;
}

// Every thread must call it. `index` may be past the last item.
void merge_item(uint index, uint count, uint run, uint ways) {
    uint searcher = THREAD / ITEMS_A_TURN;
    Item item = Item(uvec4(0u), 0u, uvec3(0u));
    if (index < count) {
        item = load_item(index);
        shares[THREAD] = search_runs(item, index, searcher, count, run, ways);
    }
    barrier();
    if (index < count && searcher < WRITERS) {
        uint own_jobs = item.jobs - (index % run == 0u ? 0u : jobs_through(index - 1u));
        uvec2 before = uvec2(0u);
        for (uint i = 0u; i < VC_SEARCHERS; i++)
            before += shares[i * ITEMS_A_TURN + THREAD % ITEMS_A_TURN];
        item.jobs = before.y;
        if (searcher == 0u)
            store_item(before.x, item);
        if (merges_done + 1u == frame.merges)
            mark_first_jobs(before.x, item, own_jobs, searcher);
    }
    barrier();
}

void main() {
    uint count = COUNTER(VC_ITEMS), run = frame.first_run;
    // A few items are all merged by the first pass, and the rest have only to copy them.
    float root = pow(float(count / run + 1u), 1.0 / float(frame.merges));
    uint ways = max(uint(root * 1.001) + 1u, VC_SEARCHERS);
    for (uint i = 0u; i < merges_done; i++)
        run *= ways;
    uint first = group_index() * ITEMS_A_TURN + THREAD % ITEMS_A_TURN;
    for (uint turn = 0u; turn * (VC_SORTING_THREADS / VC_SEARCHERS) < count; turn++)
        merge_item(first + turn * (threads_in_all() / VC_SEARCHERS), count, run, ways);
}
