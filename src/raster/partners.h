/* Edges of traced patches, and which of them make a seam; see seams.h. */
#ifndef VC_PARTNERS_H
#define VC_PARTNERS_H

#include "raster/seams.h"

typedef struct vc_edge {
    vc_traced *owner;
    uint32_t index;
} vc_edge;

VC_INLINE vc_edge vc_edge_at(const vc_seams *seams, uint32_t number) {
    return (vc_edge){seams->traced.items[number / VC_MAX_CORNERS], number % VC_MAX_CORNERS};
}

/* Edges run counter-clockwise on the screen, from end 0 to end 1. */
VC_INLINE float vc_end_of(vc_edge e, uint32_t end, size_t axis) {
    return vc_traced_axis(e.owner, axis)[e.index + (end ^ e.owner->clockwise)];
}

VC_INLINE bool vc_runs_back_along(const vc_seams *seams, vc_edge a, vc_edge b) {
    bool meet = true;
    VC_UNROLL
    for (uint32_t end = 0; end < 2; end++) {
        float gap = fabsf(vc_end_of(a, end, 0) - vc_end_of(b, !end, 0)) +
                    fabsf(vc_end_of(a, end, 1) - vc_end_of(b, !end, 1));
        float depth = vc_end_of(a, end, 2), step = fabsf(depth - vc_end_of(b, !end, 2));
        meet &= (gap <= seams->tolerance) &
                (step <= VC_DEPTH_TOLERANCE * (fabsf(depth) + seams->depth_size));
    }
    return meet;
}

/* For two edges of this slice. */
VC_INLINE void vc_join(vc_edge a, vc_edge b) {
    bool is_bridge = a.owner == b.owner;
    *(is_bridge ? &a.owner->bridges : &a.owner->new_seams) |= (uint64_t)1 << a.index;
    *(is_bridge ? &b.owner->bridges : &b.owner->new_seams) |= (uint64_t)1 << b.index;
}

#endif
