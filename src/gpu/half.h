/* Half floats, rounded in a known direction. Subnormal ones are never made, since a GPU may read
 * them as zero. */
#ifndef VC_HALF_H
#define VC_HALF_H

#include "math/vector.h"

#define VC_LEAST_HALF 0x1p-14

/* The least half float that is no less than a value, which must be within their range. */
static inline double vc_half_above(double value) {
    if (fabs(value) < VC_LEAST_HALF)
        return value > 0 ? VC_LEAST_HALF : 0;
    int exponent;
    double fraction = frexp(value, &exponent);
    return ldexp(ceil(ldexp(fraction, 11)), exponent - 11);
}

static inline double vc_half_below(double value) {
    return -vc_half_above(-value);
}

/* Of a value that one of those returned. */
static inline uint32_t vc_half_bits(double half) {
    uint32_t bits = vc_float_bits((float)half), rebias = (127u - 15u) << 10;
    return half == 0 ? 0 : (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - rebias);
}

#endif
