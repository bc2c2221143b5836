/* Finding partners for the edges that tracing left as rims; see seams.h. */
#include "raster/buffer.h"
#include "raster/partners.h"
#include "simd/simd.h"

/* How many rims ahead a bucket is asked for. */
#define LOOK_AHEAD 12u

/* Takes the rim's partner from its bucket, or leaves the rim there and returns VC_NONE. */
VC_INLINE uint32_t find_partner(vc_seams *seams, vc_rim rim) {
    uint32_t at = vc_bucket_of(rim);
    vc_rim_bucket *bucket = &seams->buckets.items[at];
    uint32_t alike = i8_signs(i8_equal(i8_load(bucket->middle), i8_all((int32_t)rim.middle))) &
                     seams->waiting[at];
    while (alike) {
        uint32_t lane = vc_take_bit(&alike);
        if (vc_runs_back_along(seams, vc_edge_at(seams, rim.edge),
                               vc_edge_at(seams, bucket->edge[lane]))) {
            seams->waiting[at] ^= (uint8_t)(1 << lane);
            return bucket->edge[lane];
        }
    }
    uint32_t lane = seams->oldest[at]++ % 8;
    seams->waiting[at] |= (uint8_t)(1 << lane);
    bucket->middle[lane] = rim.middle;
    bucket->edge[lane] = rim.edge;
    return VC_NONE;
}

static void match_run(viscull_buffer *buffer, vc_desk *desk, const vc_rim *rims, uint32_t count) {
    const vc_rim_bucket *buckets = buffer->seams.buckets.items;
    for (uint32_t i = 0; i < VC_MIN(count, LOOK_AHEAD); i++)
        vc_prefetch(&buckets[vc_bucket_of(rims[i])]);
    for (uint32_t i = 0; i < count; i++) {
        vc_prefetch(&buckets[vc_bucket_of(rims[VC_MIN(i + LOOK_AHEAD, count - 1)])]);
        vc_edge_pair pair = {rims[i].edge, find_partner(&buffer->seams, rims[i])};
        if (pair.older != VC_NONE)
            desk->out_of_memory |= !VC_APPEND(&buffer->desc.allocator, desk->pairs, pair);
    }
}

void VC_SIMD(vc_match_rims)(viscull_buffer *buffer, uint32_t tracing_desks, uint32_t task) {
    struct {
        const vc_rim *rims;
        uint32_t count;
    } runs[VC_MAX_TASKS];
    for (uint32_t i = 0; i < tracing_desks; i++) {
        const vc_rims *from = &buffer->desks[i].rims;
        runs[i].count = from->start[task + 1] - from->start[task];
        runs[i].rims = runs[i].count ? from->dealt + from->start[task] : NULL;
        vc_prefetch(runs[i].rims);
    }
    vc_desk *desk = &buffer->desks[task];
    desk->pairs.count = 0;
    for (uint32_t i = 0; i < tracing_desks; i++)
        match_run(buffer, desk, runs[i].rims, runs[i].count);
}
