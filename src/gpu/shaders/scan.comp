#version 450
#extension GL_GOOGLE_include_directive : require
// One workgroup turns the totals that others left into the sums before each, and counts them all.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint sums, counter_of_terms, counter_of_total;
};

void main() {
    uint count = vc_divide_up(COUNTER(counter_of_terms), VC_THREADS);
    uint share = vc_divide_up(count, VC_THREADS);
    uint first = THREAD * share, end = min(first + share, count);
    uvec2 mine = uvec2(0u);
    for (uint i = first; i < end; i++)
        mine += load_pair(sums, i);

    uvec2 sum = sum_before(mine);
    for (uint i = first; i < end; i++) {
        uvec2 term = load_pair(sums, i);
        store_pair(sums, i, sum);
        sum += term;
    }
    if (THREAD == VC_THREADS - 1u)
        store_pair(frame.counters + counter_of_total, 0u, sum);
}
