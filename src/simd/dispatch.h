/* A kernel is a function in a file named *.simd.c, which is compiled once for each instruction
 * set. These macros declare all its versions, and pick one at run time. */
#ifndef VC_DISPATCH_H
#define VC_DISPATCH_H

#include <viscull/viscull.h>

#if defined(__x86_64__) || defined(_M_X64)
#define VC_X86_64 1
#define VC_DECLARE_KERNEL(result, name, parameters)                                                \
    result name##_scalar parameters, name##_sse41 parameters, name##_avx2 parameters
#define VC_KERNEL(simd, name)                                                                      \
    ((simd) == VISCULL_SIMD_AVX2    ? name##_avx2                                                  \
     : (simd) == VISCULL_SIMD_SSE41 ? name##_sse41                                                 \
                                    : name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define VC_ARM64 1
#define VC_DECLARE_KERNEL(result, name, parameters)                                                \
    result name##_scalar parameters, name##_neon parameters
#define VC_KERNEL(simd, name) ((simd) == VISCULL_SIMD_NEON ? name##_neon : name##_scalar)
#elif defined(__wasm_simd128__)
/* A module with SIMD loads only where SIMD runs, so scalar kernels would just be more to fetch. */
#define VC_WASM 1
#define VC_DECLARE_KERNEL(result, name, parameters) result name##_wasm parameters
#define VC_KERNEL(simd, name) ((void)(simd), name##_wasm)
#else
#define VC_DECLARE_KERNEL(result, name, parameters) result name##_scalar parameters
#define VC_KERNEL(simd, name) ((void)(simd), name##_scalar)
#endif

/* Asking the processor is slow in a virtual machine, so callers keep the answer. */
viscull_simd vc_best_simd(void);

/* Turns a request into an instruction set, given the best that there is. */
viscull_status vc_choose_simd(viscull_simd wanted, viscull_simd best, viscull_simd *chosen);

#endif
