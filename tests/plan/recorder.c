#include "recorder.h"

/* What OpenGL ES 3.1, Vulkan 1.0 and WebGPU all promise. */
#define MOST_STORAGE 4
#define MOST_UNIFORM_BYTES 16384

#define DRAW_READS (VC_INDEX_READ | VC_INSTANCE_READ | VC_VERTEX_TEXTURE_READ)

typedef struct held {
    struct held *next;
    vc_resource made;
    vc_texel *texels;
    bool *is_uploaded;
    uint32_t slot;               /* of the frame that last used it */
    uint32_t write, sees_write;  /* the last write, and the accesses that it has been shown to */
    uint32_t reads, after_reads; /* the reads since then, and the accesses that wait for them */
} held;

static bool is_refused(recorder *device) {
    return ++device->errands == device->refuse;
}

/* ---- Resources ------------------------------------------------------------------------------ */

static viscull_status create(void *context, vc_resource *resource) {
    recorder *device = context;
    if (is_refused(device))
        return VISCULL_ERROR_MEMORY;
    assert_true(resource->bytes > 0 && resource->bytes % 4 == 0);
    assert_true(resource->height <= VC_SHEET_SIZE && resource->layers <= VC_SHEET_LAYERS);
    held *made = allocate(1, sizeof *made);
    *made = (held){.next = device->resources, .made = *resource};
    if (resource->layers && device->keeps_texels) {
        made->texels = allocate(resource->bytes / VC_TEXEL_BYTES, sizeof *made->texels);
        made->is_uploaded = allocate(resource->bytes / VC_TEXEL_BYTES, sizeof(bool));
    }
    resource->native = device->resources = made;
    resource->handle = (uintptr_t)made;
    device->frame.creations++;
    return VISCULL_OK;
}

static void release(void *context, vc_resource *resource) {
    recorder *device = context;
    held **link = &device->resources, *gone = resource->native;
    while (*link != gone)
        link = &(*link)->next;
    *link = gone->next;
    free(gone->texels);
    free(gone->is_uploaded);
    free(gone);
}

vc_texel recorder_texel(const vc_resource *sheet, uint32_t address) {
    const held *found = sheet->native;
    assert_true(address < sheet->bytes / VC_TEXEL_BYTES && found->is_uploaded[address]);
    return found->texels[address];
}

/* ---- Hazards -------------------------------------------------------------------------------- */

static void pass_barrier(recorder *device, vc_barrier barrier) {
    for (held *r = device->resources; r; r = r->next) {
        r->sees_write |= r->write & barrier.before ? barrier.after : 0;
        r->after_reads |= r->reads & ~barrier.before ? 0 : barrier.after;
    }
    device->frame.waits_for_draws += (barrier.before & DRAW_READS) != 0;
}

static void use(const recorder *device, const vc_resource *resource, uint32_t access) {
    held *r = resource->native;
    r->slot = device->slot;
    assert_int_equal(access & ~r->made.usage, 0);
    assert_true(!r->write || !(access & ~r->sees_write));
    if (access & VC_WRITES) {
        assert_true(!r->reads || r->after_reads & access & VC_WRITES);
        r->write = access & VC_WRITES;
        r->reads = r->sees_write = 0;
    } else if (access != VC_HOST_READ) {
        r->reads |= access;
        r->after_reads = 0;
    }
}

static void use_span(const recorder *device, const vc_plan *plan, vc_span span, uint32_t access) {
    assert_true(span.bytes > 0 && span.offset % 4 == 0);
    assert_true(span.offset + span.bytes <=
                (span.resource ? span.resource->bytes : plan->data_bytes));
    if (span.resource)
        use(device, span.resource, access);
    else
        assert_false(access & VC_WRITES);
}

/* ---- Steps ---------------------------------------------------------------------------------- */

/* Returns whether it counts as storage. */
static bool check_binding(const recorder *device, const vc_plan *plan, const vc_step *step,
                          vc_binding_type type, vc_span span) {
    if (type == VC_READ_SHEET || type == VC_WRITE_SHEET) {
        assert_true(span.resource && span.resource->layers);
        use(device, span.resource, type == VC_READ_SHEET ? VC_TEXTURE_READ : VC_IMAGE_WRITE);
    } else if (type == VC_READ_DEPTH) {
        assert_true(step->depth.texture);
    } else if (type != VC_UNBOUND) {
        assert_int_equal(span.offset % VC_BINDING_ALIGNMENT, 0);
        assert_true(span.bytes <=
                    (type == VC_UNIFORMS ? MOST_UNIFORM_BYTES : device->limits.binding_bytes));
        use_span(device, plan, span,
                 type == VC_WRITE_BUFFER ? VC_BUFFER_READ | VC_BUFFER_WRITE : VC_BUFFER_READ);
    }
    return type == VC_READ_BUFFER || type == VC_WRITE_BUFFER || type == VC_WRITE_SHEET;
}

static void upload(const vc_plan *plan, const vc_step *step) {
    const char *data = plan->data;
    const vc_texel *texels = (const void *)(data + step->bindings[1].offset);
    const uint32_t *addresses = (const void *)(data + step->bindings[2].offset);
    held *sheet = step->bindings[3].resource->native;
    for (size_t i = 0; i < step->bindings[1].bytes / sizeof *texels; i++) {
        assert_true(addresses[i] < sheet->made.bytes / VC_TEXEL_BYTES);
        if (sheet->texels) {
            sheet->texels[addresses[i]] = texels[i];
            sheet->is_uploaded[addresses[i]] = true;
        }
    }
}

static void check_dispatch(recorder *device, const vc_plan *plan, const vc_step *step) {
    const vc_kernel *kernel = &vc_kernels[step->kernel];
    assert_true(kernel->threads <= device->limits.threads);
    if (step->kind == VC_STEP_DISPATCH_INDIRECT) {
        device->frame.indirect_dispatches++;
        use_span(device, plan, step->source, VC_INDIRECT_READ);
    } else {
        assert_in_range(step->groups[0], 1, device->limits.workgroups);
        assert_in_range(step->groups[1], 1, device->limits.workgroups);
    }
    uint32_t storage = 0;
    for (uint32_t i = 0; i < VC_MAX_BINDINGS; i++) {
        vc_span span = step->bindings[i];
        storage += check_binding(device, plan, step, kernel->bindings[i].type, span);
        if (kernel->bindings[i].type && kernel->bindings[i].role == VC_ROLE_WINDOW)
            device->frame.windows = VC_MAX(
                device->frame.windows, (uint32_t)(span.offset / device->limits.binding_bytes) + 1);
    }
    assert_true(storage <= MOST_STORAGE);

    bool is_pyramid = strstr(kernel->name, "pyramid");
    device->frame.pyramid_dispatches += is_pyramid;
    device->frame.most_rows = VC_MAX(device->frame.most_rows, is_pyramid ? 0 : step->groups[1]);
    if (step->kernel == VC_KERNEL_UPLOAD)
        upload(plan, step);
}

static viscull_status run(void *context, void *commands, const vc_plan *plan) {
    (void)commands;
    recorder *device = context;
    for (const vc_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        pass_barrier(device, step->barrier);
        if (step->kind == VC_STEP_COPY) {
            assert_int_equal(step->source.bytes, step->target.bytes);
            use_span(device, plan, step->source, VC_COPY_READ);
            use_span(device, plan, step->target, VC_COPY_WRITE);
        } else if (step->kind == VC_STEP_PUBLISH) {
            use(device, step->target.resource, VC_HOST_READ);
        } else if (step->kind == VC_STEP_HAND_OVER) {
            device->frame.handed_over = step->barrier.after;
        } else {
            check_dispatch(device, plan, step);
        }
    }
    device->frame.plans++;
    device->frame.steps += plan->step_count;
    device->frame.data_bytes += plan->data_bytes;
    return VISCULL_OK;
}

static void draw(void *context, void *commands, const vc_draw_call *call) {
    (void)commands;
    recorder *device = context;
    const vc_plan no_plan = {0};
    assert_in_range(call->command_count, 1, device->limits.multi_draw);
    assert_int_equal(call->commands.bytes, call->command_count * VC_COMMAND_STRIDE);
    assert_true(device->limits.draw_count || !call->count.resource);
    assert_true(!call->indices != !call->instances.resource);
    use_span(device, &no_plan, call->commands, VC_INDIRECT_READ);
    if (call->indices)
        use(device, call->indices, VC_INDEX_READ);
    else
        use_span(device, &no_plan, call->instances, VC_INSTANCE_READ);
    device->frame.draw_calls++;
    device->frame.commands += call->command_count;
}

static viscull_status begin_frame(void *context, uint32_t slot) {
    recorder *device = context;
    device->slot = slot;
    for (held *r = device->resources; r; r = r->next)
        if (r->slot == slot) /* its last use is in a finished frame */
            r->write = r->reads = 0;
    device->frame = (recorded){0};
    return is_refused(device) ? VISCULL_ERROR_DEVICE : VISCULL_OK;
}

static bool read_back(void *context, vc_resource *resource, void *to, size_t bytes) {
    assert_true(bytes <= resource->bytes);
    const recorder *device = context;
    memset(to, 0, bytes);
    memcpy(to, device->counters, sizeof device->counters);
    return !device->is_busy;
}

static void destroy(void *context) {
    assert_null(((recorder *)context)->resources);
}

vc_executor recorder_executor(recorder *device) {
    return (vc_executor){.context = device,
                         .limits = device->limits,
                         .create = create,
                         .release = release,
                         .begin_frame = begin_frame,
                         .run = run,
                         .draw = draw,
                         .read = read_back,
                         .destroy = destroy};
}
