/* Tells the host's profiler which pass an executor is about to record. */
#ifndef VC_PROFILE_H
#define VC_PROFILE_H

#include "plan.h"

static inline void vc_enter_pass(const viscull_gpu_profiler *profiler, void *commands,
                                 const char *pass) {
    if (profiler->enter)
        profiler->enter(profiler->context, commands, pass);
}

/* A step that is only a barrier counts towards the pass before it. */
static inline void vc_enter_step(const viscull_gpu_profiler *profiler, void *commands,
                                 const vc_step *step) {
    if (step->kind == VC_STEP_DISPATCH || step->kind == VC_STEP_DISPATCH_INDIRECT)
        vc_enter_pass(profiler, commands, vc_kernels[step->kernel].name);
    else if (step->kind == VC_STEP_COPY)
        vc_enter_pass(profiler, commands, "copy");
}

#endif
