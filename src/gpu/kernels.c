#include "gpu/planner.h"

#include "gpu/generated/kernels.inc"

const uint32_t vc_kernel_count = sizeof vc_kernels / sizeof *vc_kernels;

const char *viscull_gpu_glsl(void) {
    return
#include "gpu/generated/gpu.glsl.inc"
        ;
}
