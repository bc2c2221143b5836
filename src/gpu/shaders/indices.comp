#version 450
#extension GL_GOOGLE_include_directive : require
// A run of threads for each cluster that is drawn copies its corners into the index buffer.
#include "common.glsl"
#include "window.glsl"

layout(binding = 2, rgba32ui) writeonly uniform uimage2DArray target;

void main() {
    uint index = thread_index() / VC_LANES, lane = THREAD % VC_LANES;
    uvec4 job = index < COUNTER(VC_JOBS) ? FETCH(jobs, index) : uvec4(VC_NONE);
    if (job.w == VC_NONE)
        return;
    uint slot = job.x, key = job.z;
    uvec2 place = load_pair(frame.sums, index / VC_THREADS) + uvec2(job.w >> 16, job.w & 0xffffu);
    uint data = FETCH(geometry, job.y).w, sizes = FETCH(geometry, job.y + 1u).w;
    if (lane == 0u)
        STORE(target, place.x, uvec4(slot, data, place.y, key));

    bool turns = vc_unmirrors(key) && has(viscull_field(slot, 0u).w, VC_IS_MIRRORED);
    uint corners = data + (sizes >> 16);
    uint pulled = place.x % (1u << frame.page_bits) << VC_CORNER_BITS;
    for (uint i = lane; i < (sizes & 0xffffu); i += VC_LANES) {
        uint from = turns ? i - i % 3u + (3u - i % 3u) % 3u : i;
        uint corner =
            FETCH(geometry, corners + from / 16u)[from / 4u % 4u] >> from % 4u * 8u & 255u;
        put(place.y + i, has(key, VC_KEY_PULLED) ? pulled | corner
                                                 : viscull_vertex(data, corner) - window_base(key));
    }
}
