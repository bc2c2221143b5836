#version 450
#extension GL_GOOGLE_include_directive : require
// Copies the corners of the drawn clusters into the index buffer. They pass through shared memory,
// so that each texel is fetched once, and neighbouring threads fill whole cache lines. The less of
// that memory a workgroup takes, the more of them run at once, and that sets the speed.
#include "common.glsl"
#include "sums.glsl"
#include "window.glsl"

layout(binding = 2, rgba32ui) writeonly uniform uimage2DArray target;

const uint CORNER_TEXELS = 3u * VC_CLUSTER_TRIANGLES / 16u;

shared uint corners[VC_CLUSTERS_A_GROUP * CORNER_TEXELS * 4u];
shared uint places[VC_CLUSTERS_A_GROUP], first_indices[VC_CLUSTERS_A_GROUP]; // among those drawn
shared uvec4 sources[VC_CLUSTERS_A_GROUP]; // (corners, data, key, whether to turn it round)

void put_texel(uint cluster, uint i, uvec4 texel) {
    uint at = 4u * (cluster * CORNER_TEXELS + i);
    corners[at] = texel.x;
    corners[at + 1u] = texel.y;
    corners[at + 2u] = texel.z;
    corners[at + 3u] = texel.w;
}

// Each loader takes two texels and two bits of the sums, and asks for all before it uses any.
void load_cluster(uvec4 job, uvec3 place, uint cluster, uint loader) {
    uint count = job.w & 0xffffu, first = job.y + (job.w >> 16), last = (count - 1u) / 16u;
    uvec4 low = FETCH(geometry, first + min(loader, last));
    uvec4 high = FETCH(geometry, first + min(loader + VC_LOADERS, last));
    uvec2 sum = sums_before(place.x, loader) + sums_before(place.x, loader + VC_LOADERS);
    if (loader == 0u) {
        bool turns = vc_unmirrors(job.z) && has(viscull_field(job.x, 0u).w, VC_IS_MIRRORED);
        sources[cluster] = uvec4(count, job.yz, uint(turns));
        sum += place.yz;
    }
    put_texel(cluster, loader, low);
    if (loader + VC_LOADERS < CORNER_TEXELS)
        put_texel(cluster, loader + VC_LOADERS, high);
    if (sum.x != 0u) {
        atomicAdd(places[cluster], sum.x);
        atomicAdd(first_indices[cluster], sum.y);
    }
}

// Nearly all pulled clusters are this simple: in one window, and not turned.
void copy_plainly(uint cluster, uint to, uint count, uint base) {
    // Each turn fills one cache line, so `first` may wrap below 0.
    uint first = THREAD % VC_LANES - to % VC_LANES, shift = first % 4u * 8u;
    uint word = 4u * cluster * CORNER_TEXELS + (first + VC_LANES) / 4u;
    if (first < count)
        window[to + first] = base | corners[word - VC_LANES / 4u] >> shift & 255u;
    for (uint at = to + first + VC_LANES; at < to + count; at += VC_LANES, word += VC_LANES / 4u)
        window[at] = base | corners[word] >> shift & 255u;
}

uint index_at(uint cluster, uvec4 source, uint i) {
    i = source.w == 0u ? i : i - i % 3u + (3u - i % 3u) % 3u;
    uint corner = corners[4u * cluster * CORNER_TEXELS + i / 4u] >> i % 4u * 8u & 255u;
    uint vertex = viscull_vertex(source.y, corner);
    return has(source.z, VC_KEY_PULLED) ? corner : vertex;
}

void copy_cluster(uint cluster) {
    uvec4 source = sources[cluster];
    uint first = first_indices[cluster], count = source.x;
    bool is_pulled = has(source.z, VC_KEY_PULLED);
    uint base = is_pulled ? places[cluster] % (1u << frame.page_bits) << VC_CORNER_BITS
                          : 0u - window_base(source.z);
    if (first + count <= window_start || first >= window_start + window_words)
        return;
    if (is_pulled && source.w == 0u && is_in_window(first) && is_in_window(first + count - 1u)) {
        copy_plainly(cluster, first - window_start, count, base);
        return;
    }
    // Four at a time, so that few fetches wait for another. Those past the end repeat the first.
    for (uint i = THREAD % VC_LANES; i < count; i += 4u * VC_LANES) {
        uvec4 at = i + VC_LANES * uvec4(0u, 1u, 2u, 3u);
        at = i + (at - i) * uvec4(lessThan(at, uvec4(count)));
        uvec4 four = base + uvec4(index_at(cluster, source, at.x), index_at(cluster, source, at.y),
                                  index_at(cluster, source, at.z), index_at(cluster, source, at.w));
        put(first + at.x, four.x);
        put(first + at.y, four.y);
        put(first + at.z, four.z);
        put(first + at.w, four.w);
    }
}

void main() {
    uint entry = thread_index() / VC_LOADERS;
    uint cluster = THREAD / VC_LOADERS, loader = THREAD % VC_LOADERS;
    uint drawn = window_start < COUNTER(VC_DRAWN_INDICES) ? COUNTER(VC_DRAWN_CLUSTERS) : 0u;
    if (loader == 0u)
        places[cluster] = first_indices[cluster] = 0u;
    barrier();
    uvec4 job = uvec4(0u);
    if (entry < drawn) {
        job = FETCH(jobs, 2u * entry);
        load_cluster(job, FETCH(jobs, 2u * entry + 1u).xyz, cluster, loader);
    }
    barrier();
    if (entry < drawn && loader == 0u)
        STORE(target, places[cluster], uvec4(job.xy, first_indices[cluster], job.z));
    uint count = min(drawn - min(entry - cluster, drawn), VC_CLUSTERS_A_GROUP);
    for (uint i = THREAD / VC_LANES; i < count; i += THREADS / VC_LANES)
        copy_cluster(i);
}
