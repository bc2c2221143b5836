#include "simd/dispatch.h"

#ifdef VC_X86_64

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf cpuid(uint32_t index) {
    cpuid_leaf leaf;
#ifdef _MSC_VER
    __cpuidex((int *)&leaf, (int)index, 0);
#else
    __cpuid_count(index, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

/* The kinds of register that the operating system saves when it switches threads. */
static uint32_t saved_registers(void) {
#ifdef _MSC_VER
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(uint32_t features, uint32_t wanted) {
    return (features & wanted) == wanted;
}

viscull_simd vc_best_simd(void) {
    const uint32_t ssse3 = 1u << 9, fma = 1u << 12, sse41 = 1u << 19, popcnt = 1u << 23,
                   osxsave = 1u << 27, avx = 1u << 28;
    const uint32_t bmi1 = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8;
    const uint32_t xmm = 1u << 1, ymm = 1u << 2;

    uint32_t basic = cpuid(1).ecx;
    if (!has_all(basic, ssse3 | sse41))
        return VISCULL_SIMD_SCALAR;
    if (has_all(basic, fma | popcnt | osxsave | avx) && has_all(saved_registers(), xmm | ymm) &&
        cpuid(0).eax >= 7 && has_all(cpuid(7).ebx, bmi1 | avx2 | bmi2))
        return VISCULL_SIMD_AVX2;
    return VISCULL_SIMD_SSE41;
}

#else

viscull_simd vc_best_simd(void) {
#if defined(VC_ARM64)
    return VISCULL_SIMD_NEON;
#elif defined(VC_WASM)
    return VISCULL_SIMD_WASM;
#else
    return VISCULL_SIMD_SCALAR;
#endif
}

#endif

viscull_status vc_choose_simd(viscull_simd wanted, viscull_simd best, viscull_simd *chosen) {
    *chosen = wanted == VISCULL_SIMD_BEST ? best : wanted;
    bool available = *chosen == best ||
                     (*chosen == VISCULL_SIMD_SCALAR && best != VISCULL_SIMD_WASM) ||
                     (*chosen == VISCULL_SIMD_SSE41 && best == VISCULL_SIMD_AVX2);
    return available ? VISCULL_OK : VISCULL_ERROR_SIMD;
}

bool viscull_simd_available(viscull_simd simd) {
    return vc_choose_simd(simd, vc_best_simd(), &simd) == VISCULL_OK;
}

const char *viscull_simd_name(viscull_simd simd) {
    switch (simd == VISCULL_SIMD_BEST ? vc_best_simd() : simd) {
    case VISCULL_SIMD_SCALAR:
        return "scalar";
    case VISCULL_SIMD_SSE41:
        return "sse4.1";
    case VISCULL_SIMD_AVX2:
        return "avx2";
    case VISCULL_SIMD_NEON:
        return "neon";
    case VISCULL_SIMD_WASM:
        return "wasm";
    default:
        return "unknown";
    }
}
