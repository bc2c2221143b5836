/* A patch's outline on the screen. For kernels. */
#ifndef VC_OUTLINE_H
#define VC_OUTLINE_H

#include "raster/clip.h"
#include "raster/footprint.h"

/* After the last corner the first is repeated, up to a whole vector past it. */
typedef struct vc_outline {
    float x[VC_CORNER_ROOM + 8], y[VC_CORNER_ROOM + 8], depth[VC_CORNER_ROOM];
    uint32_t count;
    float left, right, top, bottom;
} vc_outline;

/* False if a corner is behind the eye, or more than `guard` pixels off the screen. */
VC_INLINE bool vc_project_corners(const viscull_buffer *buffer, const vc_placement *placement,
                                  const float *corners, size_t stride, const float anchor[3],
                                  float guard, vc_outline *outline) {
    vec8 first = {f8_all(corners[0]), f8_all(corners[stride]), f8_all(corners[2 * stride])};
    f8 left = f8_all(INFINITY), top = left, right = f8_all(-INFINITY), bottom = right;
    uint32_t before_eye = 0xff;
    for (uint32_t i = 0; i <= outline->count; i += 8) {
        i8 real = f8_less(f8_lane_index(), f8_all((float)(outline->count - i)));
        vec8 p = vec8_load(corners + i, stride);
        p = (vec8){f8_select(real, p.x, first.x), f8_select(real, p.y, first.y),
                   f8_select(real, p.z, first.z)};
        p = vec8_sub(p, vec8_all(anchor));
        f8 depth = vec8_affine(placement->to_ray.row[2], p), divisor = vc_divisor(buffer, depth);
        f8_store(&outline->depth[i], depth);
        f8 x = f8_div(vec8_affine(placement->to_ray.row[0], p), divisor);
        f8 y = f8_div(vec8_affine(placement->to_ray.row[1], p), divisor);
        f8_store(&outline->x[i], x);
        f8_store(&outline->y[i], y);
        f8_store(&outline->x[i + 8], x); /* so that the last load reads no stale memory */
        f8_store(&outline->y[i + 8], y);
        before_eye &= i8_signs(i8_and(f8_less(f8_zero(), divisor),
                                      f8_less(f8_add(f8_abs(x), f8_abs(y)), f8_all(FLT_MAX))));
        left = f8_min(left, x);
        right = f8_max(right, x);
        top = f8_min(top, y);
        bottom = f8_max(bottom, y);
    }
    outline->left = f8_least(left);
    outline->right = f8_greatest(right);
    outline->top = f8_least(top);
    outline->bottom = f8_greatest(bottom);
    float beyond_x = VC_MAX(-outline->left, outline->right - (float)buffer->grid.width);
    float beyond_y = VC_MAX(-outline->top, outline->bottom - (float)buffer->grid.height);
    return before_eye == 0xff && VC_MAX(beyond_x, beyond_y) <= guard;
}

/* A corner that clipping leaves alone lands exactly where it would have without, so neighbours
 * still meet. False if nothing is left. */
VC_INLINE bool vc_find_outline(const viscull_buffer *buffer, const vc_polygon *polygon,
                               vc_outline *outline) {
    const vc_placement *placement = polygon->placement;
    outline->count = polygon->corner_count;
    if (!polygon->cuts && vc_project_corners(buffer, placement, polygon->corners, outline->count,
                                             placement->anchor, VC_GUARD, outline))
        return true;

    static const float no_anchor[3] = {0};
    float clipped[3][VC_CORNER_ROOM];
    outline->count = vc_clip(buffer, polygon, clipped);
    return outline->count && vc_project_corners(buffer, placement, clipped[0], VC_CORNER_ROOM,
                                                no_anchor, 2 * VC_GUARD, outline);
}

VC_INLINE void vc_fetch_outline(const vc_polygon *polygon) {
    vc_prefetch(polygon->placement);
    vc_prefetch(polygon->corners);
    vc_prefetch(polygon->corners + 16);
}

#endif
