/* The second pass for the objects that are not in the tree, one by one. */
#include "cull/detail.h"
#include "cull/order.h"
#include "raster/triage.h"

/* Each eye's planes, moved out by the padding that was last asked for. */
typedef struct margins {
    float pixels;
    viscull_frustum frusta[VC_MAX_EYES];
} margins;

static void set_margins(const viscull_view *view, margins *m, float pixels) {
    m->pixels = pixels;
    for (uint32_t i = 0; i < view->eye_count; i++)
        m->frusta[i] = vc_camera_widen(&view->eyes[i].camera, pixels);
}

/* Takes the rectangle around the object, widened, at the object's least depth. */
static bool wide_object_shows(const viscull_buffer *buffer, const vc_object *object, float pixels) {
    vc_bounds world = vc_object_world_bounds(object);
    vc_projector projector = vc_projector_from(buffer, world.center);
    float extent[3];
    vc_narrow(world.extent, extent);
    box8 box = {{f8_zero(), f8_zero(), f8_zero()}, vec8_all(extent)};
    footprint8 print = vc_project_upright(buffer, &projector, box);

    float width = (float)buffer->grid.width, height = (float)buffer->grid.height;
    f8 across = f8_all(pixels * width / (float)buffer->camera.width);
    f8 down = f8_all(pixels * height / (float)buffer->camera.height);
    print.left = f8_max(f8_sub(print.left, across), f8_zero());
    print.right = f8_min(f8_add(print.right, across), f8_all(width - 0.5f));
    print.top = f8_max(f8_sub(print.top, down), f8_zero());
    print.bottom = f8_min(f8_add(print.bottom, down), f8_all(height - 0.5f));
    vc_rects rects;
    vc_store_rects(buffer, &print, &rects);
    return vc_cells_show(&buffer->grid, vc_rect_at(&rects, 0), vc_flat_shape, &rects.nearest[0]);
}

/* The set of eyes that show the stray's layers, and whose planes do not rule it out. */
static uint32_t eyes_facing(const viscull_view *view, const margins *m, const vc_member *stray,
                            const vc_object *object) {
    uint32_t eyes = 0;
    for (uint32_t i = 0; i < view->eye_count; i++) {
        const vc_eye *eye = &view->eyes[i];
        if (vc_stray_is_kept(&view->scene->objects, stray, eye->hidden_layers) &&
            (vc_is_never_culled(object) ||
             vc_separating_plane(m->frusta[i].planes, eye->camera.culling_planes, object) ==
                 VC_NONE))
            eyes |= 1u << i;
    }
    return eyes;
}

static vc_tally judge(const viscull_view *view, margins *m, const vc_member *stray) {
    const vc_object *object = vc_object_at(&view->scene->objects, stray->object);
    float pixels = vc_object_traits(&view->scene->objects, object).padding.pixels;
    if (pixels != m->pixels)
        set_margins(view, m, pixels);
    uint32_t eyes = eyes_facing(view, m, stray, object);
    if (eyes && vc_is_never_culled(object))
        return (vc_tally){.inside = 1, .kept = 1, .unbounded = !(object->flags & VISCULL_PINNED)};
    if (!eyes || vc_is_absent(view->scene, object))
        return (vc_tally){0};
    if (vc_is_too_small(view, object))
        return (vc_tally){.inside = 1, .too_small = 1};

    bool shows = object->flags & VISCULL_THROUGH_WALLS || !vc_eye_buffer(&view->eyes[0]);
    while (eyes && !shows)
        shows = wide_object_shows(&view->eyes[vc_take_bit(&eyes)].buffer, object, pixels);
    return (vc_tally){.inside = 1, .kept = shows};
}

vc_tally VC_SIMD(vc_retrace_stray)(const viscull_view *view, const vc_member *stray) {
    margins m = {.pixels = -1};
    return judge(view, &m, stray);
}

static void write_row(const viscull_view *view, uint32_t at, const vc_member *stray) {
    view->user.items[at] = stray->user;
    view->lod.items[at] = vc_draw_lod(view, stray->object);
    if (vc_lists_objects(view))
        view->objects.items[at] = stray->object;
    const vc_object *object = vc_object_at(&view->scene->objects, stray->object);
    if (vc_is_sorted(view)) {
        bool has_bounds = vc_object_has_bounds(object);
        vc_ruler ruler = vc_ruler_at(view, has_bounds ? vc_object_center(object) : (vc_vec){0});
        ruler.start = has_bounds ? ruler.start : INFINITY;
        view->order.items[at] =
            (vc_keyed){vc_depth_key(&ruler, (vc_vec){0}),
                       vc_batch_key(view->scene, stray->object, view->lod.items[at])};
    }
}

void VC_SIMD(vc_list_strays)(const viscull_view *view, vc_range some, vc_worker *worker) {
    margins m = {.pixels = -1};
    for (uint32_t i = some.begin; i < some.end; i++) {
        const vc_member *stray = vc_stray_at(&view->scene->objects, i);
        vc_tally tally = judge(view, &m, stray);
        if (tally.kept)
            write_row(view, worker->first_output + worker->tally.kept, stray);
        vc_tally_add(&worker->tally, tally);
    }
}
