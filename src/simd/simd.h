/* The vector layer: eight floats (f8) and eight 32-bit integers (i8). Only kernels include it.
 *
 * A comparison gives a mask: an i8 whose lanes are all ones or all zeros. Loads and stores need no
 * alignment. Most names say all there is to say. The rest:
 *
 *   f8_min(a, b), f8_max     b if a is NaN; b must not be
 *   f8_mad(a, b, c)          a * b + c, fused where the processor can
 *   f8_select(m, a, b)       m ? a : b
 *   f8_truncate, f8_ceiling  to integers, toward zero and upward; the values must fit
 *   f8_least, f8_greatest    over all eight lanes
 *   i8_and_not(a, b)         a & ~b
 *   i8_signs(m)              the top bit of each lane, as an 8-bit set
 *   i8_bits_from(n)          bits n to 31; all of them if n < 0, none if n > 31
 *   i8_transpose_bytes(a)    in each half, byte j of lane i swaps with byte i of lane j
 *   vc_copy_set_of_four      packs the values in a set and counts them; it may write all four */
#ifndef VC_SIMD_H
#define VC_SIMD_H

#include "base/bits.h"
#include "simd/dispatch.h"

/* VC_SIMD(name) is this instruction set's version of a kernel. */
#if defined(VC_SIMD_AVX2)
#define VC_SIMD(name) name##_avx2
#include "simd/avx2.h"
#else
#if defined(VC_SIMD_SSE41)
#define VC_SIMD(name) name##_sse41
#include "simd/sse41.h"
#elif defined(VC_SIMD_NEON)
#define VC_SIMD(name) name##_neon
#include "simd/neon.h"
#elif defined(VC_SIMD_WASM)
#define VC_SIMD(name) name##_wasm
#include "simd/wasm.h"
#else
#define VC_SIMD(name) name##_scalar
#include "simd/scalar.h"
#endif
#include "simd/halves.h"
#endif

VC_INLINE f8 f8_zero(void) {
    return f8_all(0);
}

VC_INLINE i8 i8_zero(void) {
    return i8_all(0);
}

VC_INLINE f8 f8_lane_index(void) {
    static const float index[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return f8_load(index);
}

VC_INLINE f8 f8_abs(f8 a) {
    return f8_from_bits(i8_and(f8_bits(a), i8_all(INT32_MAX)));
}

VC_INLINE f8 f8_negate(f8 a) {
    return f8_from_bits(i8_xor(f8_bits(a), i8_all(INT32_MIN)));
}

/* `magnitude` must not be negative. */
VC_INLINE f8 f8_with_sign_of(f8 magnitude, f8 sign) {
    return f8_from_bits(i8_or(f8_bits(magnitude), i8_and(f8_bits(sign), i8_all(INT32_MIN))));
}

VC_INLINE f8 f8_clamp(f8 a, f8 low, f8 high) {
    return f8_min(f8_max(a, low), high);
}

VC_INLINE i8 i8_select(i8 mask, i8 a, i8 b) {
    return f8_bits(f8_select(mask, f8_from_bits(a), f8_from_bits(b)));
}

VC_INLINE i8 i8_is_zero(i8 a) {
    return i8_equal(a, i8_zero());
}

/* The first `count` lanes, as a set. */
VC_INLINE uint32_t vc_first_lanes(uint32_t count) {
    return vc_low_bits(VC_MIN(count, 8));
}

/* Eight vectors in space. */
typedef struct vec8 {
    f8 x, y, z;
} vec8;

VC_INLINE vec8 vec8_all(const float v[3]) {
    return (vec8){f8_all(v[0]), f8_all(v[1]), f8_all(v[2])};
}

/* From three arrays that start `stride` floats apart. */
VC_INLINE vec8 vec8_load(const float *x, size_t stride) {
    return (vec8){f8_load(x), f8_load(x + stride), f8_load(x + 2 * stride)};
}

VC_INLINE vec8 vec8_add(vec8 a, vec8 b) {
    return (vec8){f8_add(a.x, b.x), f8_add(a.y, b.y), f8_add(a.z, b.z)};
}

VC_INLINE vec8 vec8_sub(vec8 a, vec8 b) {
    return (vec8){f8_sub(a.x, b.x), f8_sub(a.y, b.y), f8_sub(a.z, b.z)};
}

VC_INLINE vec8 vec8_scale(vec8 a, f8 factor) {
    return (vec8){f8_mul(a.x, factor), f8_mul(a.y, factor), f8_mul(a.z, factor)};
}

VC_INLINE vec8 vec8_mad(vec8 a, f8 factor, vec8 b) {
    return (vec8){f8_mad(a.x, factor, b.x), f8_mad(a.y, factor, b.y), f8_mad(a.z, factor, b.z)};
}

VC_INLINE vec8 vec8_abs(vec8 a) {
    return (vec8){f8_abs(a.x), f8_abs(a.y), f8_abs(a.z)};
}

VC_INLINE f8 vec8_sum(vec8 a) {
    return f8_add(f8_add(a.x, a.y), a.z);
}

VC_INLINE f8 vec8_dot(vec8 a, vec8 b) {
    return f8_mad(a.x, b.x, f8_mad(a.y, b.y, f8_mul(a.z, b.z)));
}

VC_INLINE vec8 vec8_cross(vec8 a, vec8 b) {
    return (vec8){f8_sub(f8_mul(a.y, b.z), f8_mul(a.z, b.y)),
                  f8_sub(f8_mul(a.z, b.x), f8_mul(a.x, b.z)),
                  f8_sub(f8_mul(a.x, b.y), f8_mul(a.y, b.x))};
}

/* row . (v, 1) */
VC_INLINE f8 vec8_affine(const float row[4], vec8 v) {
    return f8_mad(f8_all(row[0]), v.x,
                  f8_mad(f8_all(row[1]), v.y, f8_mad(f8_all(row[2]), v.z, f8_all(row[3]))));
}

#endif
