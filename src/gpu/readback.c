/* Brings a frame's counters and visible objects back, through a ring that is never waited for. */
#include "gpu/view.h"

static vc_readback describe(const viscull_gpu_view *view, vc_resource buffer) {
    const vc_gpu_frame *frame = &view->frame;
    bool has_two_phases = frame->phase == VC_LATE_PHASE;
    uint64_t samples = 0;
    for (uint32_t i = 0; i < frame->eye_count; i++)
        if (has_two_phases || view->desc.occlusion == VISCULL_GPU_OCCLUSION_PREPASS)
            samples += (uint64_t)view->lenses[i].width * view->lenses[i].height *
                       view->gpu->planner.depth.samples;
    return (vc_readback){.buffer = buffer,
                         .frame = view->gpu->stats.frame,
                         .objects = view->gpu->scene->object_count,
                         .capacity = frame->report_capacity,
                         .depth_bytes = sizeof(float) * samples,
                         .depth_kernel = vc_depth_kernel(&view->gpu->planner.depth),
                         .used = {view->used[0], view->used[1]},
                         .pyramid_bytes = sizeof(float) * view->pyramid_words,
                         .cleared_words = view->cleared_words,
                         .block_count = frame->block_count,
                         .merges = frame->merges,
                         .has_two_phases = has_two_phases,
                         .opens_all = frame->opens_all};
}

void vc_plan_readback(viscull_gpu_view *view) {
    viscull_gpu *gpu = view->gpu;
    vc_readback *readback = &view->readbacks[vc_frame_slot(gpu)];
    *readback = describe(view, readback->buffer);

    uint64_t header = sizeof(uint32_t[VC_FRAME_COUNTERS]);
    uint64_t list = readback->capacity * sizeof(viscull_gpu_visible);
    vc_resource *buffer = &readback->buffer;
    vc_fit_buffer(&gpu->planner, buffer, (header + list) / 4, VC_COPY_WRITE | VC_HOST_READ);
    vc_plan_copy(&gpu->planner, vc_both_counters(view), (vc_span){buffer, 0, header});
    if (list)
        vc_plan_copy(&gpu->planner,
                     (vc_span){&view->state, sizeof(uint32_t) * view->frame.visible, list},
                     (vc_span){buffer, header, list});
    vc_plan_publish(&gpu->planner, buffer);
}

/* ---- Traffic -------------------------------------------------------------------------------- */

/* Each record counts once for each pass that goes through it. Searches, and the tables that many
 * threads share, are taken to stay in the cache. */
static void count_phase(const vc_readback *readback, vc_kernels_used used, const uint32_t *counters,
                        uint64_t *bytes) {
    const uint64_t texel = VC_TEXEL_BYTES, word = sizeof(uint32_t), item = 2 * texel;
    uint64_t untested = readback->opens_all ? readback->block_count : 0;
    uint64_t slots = VC_LANES * (untested + counters[VC_OPEN_BLOCKS]), items = counters[VC_ITEMS];
    uint64_t copied = counters[VC_COPIED], gathered = counters[VC_OBJECT_VISIBLE] - copied;
    bytes[used.blocks] += (readback->block_count - untested) * 2 * texel + copied * 2 * word;
    bytes[used.objects] += slots * ((VC_FIELDS - 1) * texel + 2) + gathered * word + items * item;
    bytes[used.sort] += 2 * items * item;
    bytes[VC_KERNEL_MERGE] += 2 * items * item * readback->merges;
    bytes[used.clusters] += 2 * texel * (counters[VC_JOBS] + counters[VC_DRAWN_CLUSTERS]);
    bytes[VC_KERNEL_INDICES] +=
        3 * texel * counters[VC_DRAWN_CLUSTERS] + (1 + word) * counters[VC_DRAWN_INDICES];
    bytes[VC_KERNEL_COMMANDS] += (uint64_t)VC_COMMAND_STRIDE * counters[VC_COMMANDS];
}

static void count_traffic(viscull_gpu_view *view, const vc_readback *readback,
                          viscull_gpu_result *result) {
    uint64_t bytes[VC_KERNELS] = {0};
    bytes[VC_KERNEL_CLEAR] = sizeof(uint32_t) * readback->cleared_words;
    bytes[readback->depth_bytes ? readback->depth_kernel : VC_KERNEL_PYRAMID_OF_LEVEL] =
        readback->depth_bytes + readback->pyramid_bytes;
    if (readback->has_two_phases)
        count_phase(readback, readback->used[0], view->read.items, bytes);
    count_phase(readback, readback->used[1], view->read.items + VC_COUNTERS, bytes);

    result->traffic = view->traffic;
    for (uint32_t i = 0; i < vc_kernel_count; i++) {
        if (bytes[i])
            view->traffic[result->traffic_count++] =
                (viscull_gpu_traffic){vc_kernels[i].name, bytes[i]};
        result->bytes += bytes[i];
    }
}

/* ---- Results -------------------------------------------------------------------------------- */

static viscull_gpu_result summarise(const vc_readback *readback, const uint32_t *early) {
    const uint32_t *last = early + VC_COUNTERS;
    uint32_t count = last[VC_OBJECT_VISIBLE], small = last[VC_OBJECT_TOO_SMALL],
             occluded = last[VC_OBJECT_OCCLUDED];
    return (viscull_gpu_result){
        .frame = readback->frame,
        .count = count,
        .listed = VC_MIN(count, readback->capacity),
        .culled = {readback->objects - count - small - occluded, small, occluded},
        .unbounded = last[VC_OBJECT_UNBOUNDED],
        .clusters = {last[VC_CLUSTER_VISIBLE], last[VC_CLUSTER_OUTSIDE],
                     last[VC_CLUSTER_FACING_AWAY], last[VC_CLUSTER_OCCLUDED]},
        .triangles = early[VC_TRIANGLES] + last[VC_TRIANGLES]};
}

viscull_status viscull_gpu_read(viscull_gpu_view *view, viscull_gpu_result *result) {
    if (!view || !result)
        return VISCULL_ERROR_NULL;
    const vc_executor *executor = &view->gpu->planner.executor;
    viscull_status status = executor->status ? executor->status(executor->context) : VISCULL_OK;
    if (status != VISCULL_OK)
        return status;
    vc_readback *newest = NULL;
    viscull_gpu_result found = {0};
    for (vc_readback *r = view->readbacks; r < view->readbacks + VISCULL_GPU_MAX_FRAMES; r++) {
        uint32_t header[VC_FRAME_COUNTERS];
        if (r->frame > found.frame &&
            executor->read(executor->context, &r->buffer, header, sizeof header)) {
            newest = r;
            found = summarise(r, header);
        }
    }
    if (!newest)
        return VISCULL_ERROR_NOT_READY;

    size_t words = VC_FRAME_COUNTERS + 2 * (size_t)found.listed;
    if (!VC_RESERVE(&view->gpu->scene->allocator, view->read, words))
        return VISCULL_ERROR_MEMORY;
    if (!executor->read(executor->context, &newest->buffer, view->read.items, 4 * words))
        return VISCULL_ERROR_NOT_READY;
    found.visible = (const viscull_gpu_visible *)(view->read.items + VC_FRAME_COUNTERS);
    count_traffic(view, newest, &found);
    *result = found;
    return VISCULL_OK;
}
