/* Finding partners for the edges that tracing left as rims; see seams.h. */
#include "raster/buffer.h"
#include "raster/partners.h"
#include "simd/simd.h"

/* So many are listed first, so that their buckets have time to arrive. */
#define RIMS_A_RUN 128

VC_INLINE uint32_t bucket_of(vc_rim rim) {
    return rim.middle % VC_RIM_BUCKETS;
}

/* Takes the rim's partner from its bucket, or leaves the rim there and returns VC_NONE. */
VC_INLINE uint32_t find_partner(vc_seams *seams, vc_rim rim) {
    uint32_t at = bucket_of(rim);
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

static void match_run(viscull_buffer *buffer, vc_desk *desk, const vc_rim *rims, uint32_t count,
                      vc_range buckets) {
    vc_rim ours[RIMS_A_RUN];
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        ours[taken] = rims[i];
        taken += bucket_of(rims[i]) - buckets.begin < buckets.end - buckets.begin;
    }
    for (uint32_t i = 0; i < taken; i++)
        vc_prefetch(&buffer->seams.buckets.items[bucket_of(ours[i])]);
    for (uint32_t i = 0; i < taken; i++) {
        vc_edge_pair pair = {ours[i].edge, find_partner(&buffer->seams, ours[i])};
        if (pair.older != VC_NONE)
            desk->out_of_memory |= !VC_APPEND(&buffer->desc.allocator, desk->pairs, pair);
    }
}

void VC_SIMD(vc_match_rims)(viscull_buffer *buffer, vc_desk *desk, uint32_t tracing_desks,
                            vc_range buckets) {
    desk->pairs.count = 0;
    for (const vc_desk *from = buffer->desks; from < buffer->desks + tracing_desks; from++)
        vc_prefetch(from->rims.items);
    for (const vc_desk *from = buffer->desks; from < buffer->desks + tracing_desks; from++)
        for (uint32_t first = 0; first < from->rims.count; first += RIMS_A_RUN)
            match_run(buffer, desk, from->rims.items + first,
                      VC_MIN(from->rims.count - first, RIMS_A_RUN), buckets);
}
