/* One row of a projection, or a sum of rows: an affine function of position. */
#ifndef VC_ROW_H
#define VC_ROW_H

#include "math/vector.h"

typedef struct vc_row {
    vc_vec slope;
    double offset;
} vc_row;

static inline vc_row vc_mix(vc_row a, double weight_a, vc_row b, double weight_b) {
    return (vc_row){vc_add(vc_scale(a.slope, weight_a), vc_scale(b.slope, weight_b)),
                    a.offset * weight_a + b.offset * weight_b};
}

#endif
