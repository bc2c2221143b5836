/* Three doubles (d3), in one register where the instruction set has one that wide. Unlike the rest
 * of the vector layer, any file may use it. Every version rounds alike.
 *
 *   d3_from_floats, d3_from_doubles   read four numbers, and ignore the last
 *   d3_from_halves                    the same, from the upper halves of floats
 *   d3_narrow, d3_snap                as vc_narrow and vc_snap, with room for four floats
 *   d3_nonzero                        a bit for each part that is not 0
 *   d3_less                           a bit for each part of the first that is less */
#ifndef VC_TRIPLE_H
#define VC_TRIPLE_H

#include "math/vector.h"

#ifdef VC_SIMD_AVX2
#include <immintrin.h>

typedef __m256d d3;

VC_INLINE d3 d3_load(const vc_vec *from) {
    return _mm256_set_m128d(_mm_load_sd(&from->z), _mm_loadu_pd(&from->x));
}

VC_INLINE void d3_store(vc_vec *to, d3 a) {
    _mm_storeu_pd(&to->x, _mm256_castpd256_pd128(a));
    _mm_store_sd(&to->z, _mm256_extractf128_pd(a, 1));
}

VC_INLINE d3 d3_from_floats(const float from[4]) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

VC_INLINE d3 d3_from_doubles(const double from[4]) {
    return _mm256_loadu_pd(from);
}

VC_INLINE d3 d3_from_halves(const uint16_t *from) {
    __m128i words = _mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadl_epi64((const void *)from));
    return _mm256_cvtps_pd(_mm_castsi128_ps(words));
}

VC_INLINE void d3_narrow(d3 a, float to[4]) {
    _mm_storeu_ps(to, _mm256_cvtpd_ps(a));
}

VC_INLINE d3 d3_snap(d3 a, float to[4]) {
    d3_narrow(a, to);
    return d3_from_floats(to);
}

VC_INLINE d3 d3_add(d3 a, d3 b) {
    return _mm256_add_pd(a, b);
}

VC_INLINE d3 d3_sub(d3 a, d3 b) {
    return _mm256_sub_pd(a, b);
}

VC_INLINE d3 d3_scale(d3 a, double factor) {
    return _mm256_mul_pd(a, _mm256_set1_pd(factor));
}

VC_INLINE d3 d3_abs(d3 a) {
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
}

VC_INLINE uint32_t d3_nonzero(d3 a) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, _mm256_setzero_pd(), _CMP_NEQ_UQ)) & 7;
}

VC_INLINE uint32_t d3_less(d3 a, d3 b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ)) & 7;
}
#else
typedef vc_vec d3;

#define d3_from_floats vc_widen
#define d3_narrow vc_narrow
#define d3_snap vc_snap
#define d3_add vc_add
#define d3_sub vc_sub
#define d3_scale vc_scale
#define d3_abs vc_abs

VC_INLINE d3 d3_load(const vc_vec *from) {
    return *from;
}

VC_INLINE void d3_store(vc_vec *to, d3 a) {
    *to = a;
}

VC_INLINE d3 d3_from_doubles(const double from[4]) {
    return (d3){from[0], from[1], from[2]};
}

VC_INLINE d3 d3_from_halves(const uint16_t *from) {
    return (d3){vc_float_from_bits((uint32_t)from[0] << 16),
                vc_float_from_bits((uint32_t)from[1] << 16),
                vc_float_from_bits((uint32_t)from[2] << 16)};
}

VC_INLINE uint32_t d3_nonzero(d3 a) {
    return (uint32_t)(a.x != 0) | (uint32_t)(a.y != 0) << 1 | (uint32_t)(a.z != 0) << 2;
}

VC_INLINE uint32_t d3_less(d3 a, d3 b) {
    return (uint32_t)(a.x < b.x) | (uint32_t)(a.y < b.y) << 1 | (uint32_t)(a.z < b.z) << 2;
}
#endif

/* The sum of three vectors, each with its weight. */
VC_INLINE d3 d3_combine(const d3 vectors[3], const float weights[3]) {
    return d3_add(d3_add(d3_scale(vectors[0], weights[0]), d3_scale(vectors[1], weights[1])),
                  d3_scale(vectors[2], weights[2]));
}

#endif
