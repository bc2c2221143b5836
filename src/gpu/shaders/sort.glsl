// Each workgroup sorts a run of items in shared memory, by merging. An item finds its own place by
// searching the run beside its own, and counts the jobs before it as it goes.

// Only then does WebGPU know that every thread reads the same count, and meets the same barriers.
#define STATE_ACCESS readonly
#include "common.glsl"
#include "items.glsl"
#include "launch.glsl"

shared uvec4 ranks[THREADS];
shared uint job_sums[THREADS];

// `total` is of all runs, and this one may be past the last.
void sort_run(uint first, uint total) {
    uint place = THREAD, count = min(total - min(first, total), THREADS);
    bool exists = THREAD < count;
    Item item = load_item(exists ? first + place : 0u);
    if (vc_is_listed(item.rank.x)) // only now is its nearest instance known
        item.rank.y = ~load_pair(frame.lists, item.what.x).y;

    for (uint run = 1u; run < min(total, THREADS); run *= 2u) {
        if (exists) {
            ranks[place] = item.rank;
            job_sums[place] = item.jobs;
        }
        barrier();
        uint other = place & ~(run - 1u) ^ run, other_end = exists ? min(other + run, count) : 0u;
        SEARCH(found, other, other_end, precedes(ranks[probe], item.rank, other < place))
        item.jobs += found > other ? job_sums[found - 1u] : 0u;
        place = (place & ~run) + found - other;
        barrier();
    }
    if (exists)
        store_item(first + place, item);
}

void main() {
    uint total = COUNTER(VC_ITEMS), job_groups = vc_divide_up(COUNTER(VC_JOBS), VC_THREADS);
    if (thread_index() < 3u)
        launches[THREAD] = launch_size(job_groups, THREAD);
    for (uint turn = 0u; turn * VC_SORTING_THREADS < total; turn++)
        sort_run(turn * threads_in_all() + group_index() * THREADS, total);
}
