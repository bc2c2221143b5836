/* Buffers and sheets. Whether one got its memory is asked of the thing itself, since glGetError
 * would take the host's errors too. */
#include "executor.h"

bool vc_gl_store(const vc_gl *gl, GLuint buffer, uint64_t bytes, const void *data, GLenum usage) {
    if (bytes > PTRDIFF_MAX)
        return false;
    int64_t stored = 0;
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, data, usage);
    gl->GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &stored);
    return (uint64_t)stored == bytes;
}

static bool make_buffer(const vc_gl *gl, const vc_resource *buffer, GLuint *name) {
    gl->GenBuffers(1, name);
    return vc_gl_store(gl, *name, buffer->bytes, NULL,
                       buffer->usage & VC_HOST_READ ? GL_STREAM_READ : GL_STATIC_COPY);
}

static bool make_sheet(const vc_gl *gl, const vc_resource *sheet, GLuint *name) {
    GLint is_stored = 0;
    gl->GenTextures(1, name);
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, *name);
    gl->TexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA32UI, VC_SHEET_SIZE, (GLsizei)sheet->height,
                     (GLsizei)sheet->layers);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->GetTexParameteriv(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_IMMUTABLE_FORMAT, &is_stored);
    return is_stored;
}

viscull_status vc_gl_create_resource(void *context, vc_resource *resource) {
    vc_gl *gl = context;
    vc_gl_resource *made = vc_allocate_zeroed(&gl->allocator, 1, sizeof *made);
    if (!made)
        return VISCULL_ERROR_MEMORY;
    resource->native = made;
    if (!(resource->layers ? make_sheet : make_buffer)(gl, resource, &made->name)) {
        vc_gl_release(gl, resource);
        resource->native = NULL;
        return VISCULL_ERROR_MEMORY;
    }
    resource->handle = resource->layers ? made->name : 0;
    return VISCULL_OK;
}

void vc_gl_release(void *context, vc_resource *resource) {
    vc_gl *gl = context;
    vc_gl_resource *made = resource->native;
    if (!gl->is_abandoned) {
        (resource->layers ? gl->DeleteTextures : gl->DeleteBuffers)(1, &made->name);
        gl->DeleteSync(made->published);
    }
    vc_release(&gl->allocator, made);
}

bool vc_gl_read(void *context, vc_resource *resource, void *to, size_t bytes) {
    const vc_gl *gl = context;
    const vc_gl_resource *made = resource->native;
    GLint status = 0;
    if (made->published)
        gl->GetSynciv(made->published, GL_SYNC_STATUS, 1, NULL, &status);
    if (status != GL_SIGNALED)
        return false;
    gl->BindBuffer(GL_COPY_READ_BUFFER, made->name);
    const void *mapped =
        gl->MapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_READ_BIT);
    if (!mapped)
        return false;
    memcpy(to, mapped, bytes);
    return gl->UnmapBuffer(GL_COPY_READ_BUFFER);
}
