/* Four lanes on WebAssembly's SIMD; see halves.h. */
#ifndef VC_WASM_H
#define VC_WASM_H

#include "base/bits.h"

#include <stdbool.h>
#include <wasm_simd128.h>

typedef v128_t f4;
typedef v128_t i4;

VC_INLINE f4 f4_all(float value) {
    return wasm_f32x4_splat(value);
}

VC_INLINE f4 f4_load(const float *from) {
    return wasm_v128_load(from);
}

VC_INLINE void f4_store(float *to, f4 a) {
    wasm_v128_store(to, a);
}

VC_INLINE f4 f4_add(f4 a, f4 b) {
    return wasm_f32x4_add(a, b);
}

VC_INLINE f4 f4_sub(f4 a, f4 b) {
    return wasm_f32x4_sub(a, b);
}

VC_INLINE f4 f4_mul(f4 a, f4 b) {
    return wasm_f32x4_mul(a, b);
}

VC_INLINE f4 f4_div(f4 a, f4 b) {
    return wasm_f32x4_div(a, b);
}

/* The plain minimum passes a NaN on, and is slow on x86. This one keeps its first operand. */
VC_INLINE f4 f4_min(f4 a, f4 b) {
    return wasm_f32x4_pmin(b, a);
}

VC_INLINE f4 f4_max(f4 a, f4 b) {
    return wasm_f32x4_pmax(b, a);
}

VC_INLINE f4 f4_mad(f4 a, f4 b, f4 c) {
    return f4_add(f4_mul(a, b), c);
}

VC_INLINE f4 f4_sqrt(f4 a) {
    return wasm_f32x4_sqrt(a);
}

VC_INLINE i4 f4_bits(f4 a) {
    return a;
}

VC_INLINE f4 f4_from_bits(i4 a) {
    return a;
}

VC_INLINE i4 f4_truncate(f4 a) {
    return wasm_i32x4_trunc_sat_f32x4(a);
}

VC_INLINE i4 f4_ceiling(f4 a) {
    return f4_truncate(wasm_f32x4_ceil(a));
}

VC_INLINE f4 f4_from_integers(i4 a) {
    return wasm_f32x4_convert_i32x4(a);
}

VC_INLINE i4 f4_less(f4 a, f4 b) {
    return wasm_f32x4_lt(a, b);
}

VC_INLINE i4 f4_less_equal(f4 a, f4 b) {
    return wasm_f32x4_le(a, b);
}

VC_INLINE f4 f4_select(i4 mask, f4 a, f4 b) {
    return wasm_v128_bitselect(a, b, mask);
}

VC_INLINE f4 f4_swap_halves(f4 a) {
    return wasm_i32x4_shuffle(a, a, 2, 3, 0, 1);
}

VC_INLINE f4 f4_swap_neighbours(f4 a) {
    return wasm_i32x4_shuffle(a, a, 1, 0, 3, 2);
}

VC_INLINE float f4_least(f4 a) {
    f4 two = f4_min(a, f4_swap_halves(a));
    return wasm_f32x4_extract_lane(f4_min(two, f4_swap_neighbours(two)), 0);
}

VC_INLINE float f4_greatest(f4 a) {
    f4 two = f4_max(a, f4_swap_halves(a));
    return wasm_f32x4_extract_lane(f4_max(two, f4_swap_neighbours(two)), 0);
}

VC_INLINE i4 i4_all(int32_t value) {
    return wasm_i32x4_splat(value);
}

VC_INLINE i4 i4_load(const void *from) {
    return wasm_v128_load(from);
}

VC_INLINE void i4_store(void *to, i4 a) {
    wasm_v128_store(to, a);
}

VC_INLINE i4 i4_add(i4 a, i4 b) {
    return wasm_i32x4_add(a, b);
}

VC_INLINE i4 i4_sub(i4 a, i4 b) {
    return wasm_i32x4_sub(a, b);
}

VC_INLINE i4 i4_and(i4 a, i4 b) {
    return wasm_v128_and(a, b);
}

VC_INLINE i4 i4_or(i4 a, i4 b) {
    return wasm_v128_or(a, b);
}

VC_INLINE i4 i4_xor(i4 a, i4 b) {
    return wasm_v128_xor(a, b);
}

VC_INLINE i4 i4_and_not(i4 a, i4 b) {
    return wasm_v128_andnot(a, b);
}

VC_INLINE i4 i4_equal(i4 a, i4 b) {
    return wasm_i32x4_eq(a, b);
}

VC_INLINE i4 i4_less(i4 a, i4 b) {
    return wasm_i32x4_lt(a, b);
}

VC_INLINE i4 i4_shift_left(i4 a, int count) {
    return wasm_i32x4_shl(a, (uint32_t)count);
}

VC_INLINE i4 i4_shift_right(i4 a, int count) {
    return wasm_u32x4_shr(a, (uint32_t)count);
}

VC_INLINE uint32_t i4_signs(i4 a) {
    return wasm_i32x4_bitmask(a);
}

VC_INLINE bool i4_any(i4 a) {
    return wasm_v128_any_true(a);
}

/* Lanes cannot be shifted by counts of their own, so each byte looks its bits up in a table. An
 * index past the table gives 0. */
VC_INLINE i4 i4_bits_from(i4 first) {
    const i4 byte_from =
        wasm_u8x16_const(0xff, 0xfe, 0xfc, 0xf8, 0xf0, 0xe0, 0xc0, 0x80, 0, 0, 0, 0, 0, 0, 0, 0);
    const i4 byte_starts = i4_all(0 | 8 << 8 | 16 << 16 | 24 << 24);
    i4 bit = wasm_i32x4_min(wasm_i32x4_max(first, i4_all(0)), i4_all(32));
    i4 in_each_byte =
        wasm_i8x16_shuffle(bit, bit, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    return wasm_i8x16_swizzle(byte_from, wasm_u8x16_sub_sat(in_each_byte, byte_starts));
}

VC_INLINE i4 i4_transpose_bytes(i4 a) {
    return wasm_i8x16_shuffle(a, a, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

#endif
