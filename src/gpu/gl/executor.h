/* Carries out plans on OpenGL and OpenGL ES. The driver keeps alive what frames in flight use. */
#ifndef VC_GL_EXECUTOR_H
#define VC_GL_EXECUTOR_H

#include "api.h"
#include "base/memory.h"
#include "gpu/plan.h"

/* What stands behind a vc_resource. */
typedef struct vc_gl_resource {
    GLuint name; /* of a buffer or a texture */
    GLsync published;
} vc_gl_resource;

typedef struct vc_gl {
#define VC_DECLARE(result, name, parameters) vc_gl##name name;
    VC_GL_ALL(VC_DECLARE)
#undef VC_DECLARE

    viscull_allocator allocator;
    viscull_gpu_profiler profiler;
    GLuint instance_binding;
    GLenum host_index_type;
    bool is_es, is_abandoned;
    GLuint data;    /* the buffer for each plan's data */
    GLuint sampler; /* so that the host's filters and depth comparison do not count */
    GLuint programs[];
} vc_gl;

/* resources.c */
viscull_status vc_gl_create_resource(void *context, vc_resource *resource);
void vc_gl_release(void *context, vc_resource *resource);
bool vc_gl_read(void *context, vc_resource *resource, void *to, size_t bytes);

/* Gives a buffer new storage. False if there is no memory for it. */
bool vc_gl_store(const vc_gl *gl, GLuint buffer, uint64_t bytes, const void *data, GLenum usage);

/* record.c */
viscull_status vc_gl_run(void *context, void *commands, const vc_plan *plan);
void vc_gl_draw(void *context, void *commands, const vc_draw_call *call);

#endif
