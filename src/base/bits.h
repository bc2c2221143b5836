/* Integers as sets, and other small things that C lacks. */
#ifndef VC_BITS_H
#define VC_BITS_H

#include <stdint.h>
#include <string.h>

#define VC_NONE UINT32_MAX

#define VC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VC_MAX(a, b) ((a) > (b) ? (a) : (b))

#ifdef _MSC_VER
#include <intrin.h>
#define VC_INLINE static __forceinline
#else
#define VC_INLINE static inline __attribute__((always_inline))
#endif

/* For short loops over vectors, which stay in registers only if the loop is unrolled. */
#ifdef _MSC_VER
#define VC_UNROLL
#else
#define VC_UNROLL _Pragma("GCC unroll 8")
#endif

/* Removes the lowest bit of a set that is not empty, and returns its index. */
VC_INLINE uint32_t vc_take_bit64(uint64_t *set) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, *set);
#else
    int index = __builtin_ctzll(*set);
#endif
    *set &= *set - 1;
    return (uint32_t)index;
}

VC_INLINE uint32_t vc_take_bit(uint32_t *set) {
    uint64_t wide = *set;
    *set &= *set - 1;
    return vc_take_bit64(&wide);
}

/* Of a set that is not empty. */
VC_INLINE uint32_t vc_highest_bit(uint32_t set) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse(&index, set);
    return index;
#else
    return 31 - (uint32_t)__builtin_clz(set);
#endif
}

VC_INLINE void vc_prefetch(const void *memory) {
#ifdef _MSC_VER
    (void)memory;
#else
    __builtin_prefetch(memory);
#endif
}

/* For memory that is wanted a while from now. It stops at the second cache, which can wait for more
 * lines at once than the first. */
VC_INLINE void vc_prefetch_later(const void *memory) {
#ifdef _MSC_VER
    (void)memory;
#else
    __builtin_prefetch(memory, 0, 2);
#endif
}

/* If `memory` does not start a cache line, the last line may be left out. */
VC_INLINE void vc_prefetch_all(const void *memory, size_t size) {
    VC_UNROLL
    for (size_t at = 0; at < size; at += 64)
        vc_prefetch((const char *)memory + at);
}

VC_INLINE void vc_prefetch_all_later(const void *memory, size_t size) {
    VC_UNROLL
    for (size_t at = 0; at < size; at += 64)
        vc_prefetch_later((const char *)memory + at);
}

VC_INLINE uint32_t vc_count_bits(uint32_t set) {
    set -= set >> 1 & 0x55555555;
    set = (set & 0x33333333) + (set >> 2 & 0x33333333);
    return ((set + (set >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* The lowest `count` bits, for a count up to 32. */
VC_INLINE uint32_t vc_low_bits(uint32_t count) {
    return (uint32_t)(((uint64_t)1 << count) - 1);
}

/* The same for a count from 1 to 64. */
VC_INLINE uint64_t vc_low_bits64(uint32_t count) {
    return UINT64_MAX >> (64 - count) % 64;
}

VC_INLINE uint32_t vc_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

VC_INLINE float vc_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* An integer that sorts as the float does. */
VC_INLINE uint32_t vc_float_order(float value) {
    uint32_t bits = vc_float_bits(value);
    return bits >> 31 ? ~bits : bits | 0x80000000;
}

VC_INLINE uint32_t vc_hash(uint32_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b1;
    return hash ^ hash >> 15;
}

/* A power of two that leaves a hash table of `count` keys at least half empty. */
VC_INLINE size_t vc_table_size(size_t count) {
    size_t size = 16;
    while (size < 2 * count)
        size *= 2;
    return size;
}

#endif
