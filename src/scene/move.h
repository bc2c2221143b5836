/* Moving objects. A move is plain if its object is in the tree, has no extras and, whatever its
 * bounds, is sure to stay in the tree. Kernels make those. */
#ifndef VC_MOVE_H
#define VC_MOVE_H

#include "scene/scene.h"
#include "simd/dispatch.h"

/* One of `floats` and `doubles` is null. */
typedef struct vc_moves {
    const viscull_object *objects;
    uint32_t count;
    const float *floats;
    const double *doubles;
} vc_moves;

VC_INLINE vc_moves vc_moves_between(const vc_moves *moves, uint32_t first, uint32_t end) {
    return (vc_moves){moves->objects + first, end - first,
                      moves->doubles ? NULL : moves->floats + (size_t)16 * first,
                      moves->doubles ? moves->doubles + (size_t)16 * first : NULL};
}

/* The first move from `first` on that is not plain or has a bad handle, or the count. */
VC_DECLARE_KERNEL(uint32_t, vc_skip_plain_moves,
                  (const viscull_scene *, const vc_moves *, uint32_t first));

/* Makes moves that are all plain. For `switches`, see vc_settle. */
VC_DECLARE_KERNEL(void, vc_make_plain_moves, (viscull_scene *, vc_moves, uint32_t switches));

#endif
