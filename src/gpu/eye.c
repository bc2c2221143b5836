/* Gives the kernels an eye: its planes, its limits and its pyramid. All is worked out in doubles
 * and relative to the eye, then rounded once. */
#include "gpu/eye.h"

#include "gpu/mirror.h"
#include "math/row.h"

/* The host snaps vertices to a grid, which can move an edge by a part of a pixel. */
#define SNAP 0.125

/* What the host's floats can add to a depth, beside the step of its buffer: a few units in the last
 * place, and in perspective a part of the distance, for what cancels in its matrices. */
#define DEPTH_ROUNDING 0x1p-21
#define DISTANCE_ROUNDING 0x1p-11

static vc_row scale(vc_row r, double factor) {
    return (vc_row){vc_scale(r.slope, factor), r.offset * factor};
}

static void store(vc_row r, float to[4]) {
    vc_narrow(r.slope, to);
    to[3] = (float)r.offset;
}

/* X, Y or Z of ray space, with the screen from 0 to 1. */
static vc_row ray_row(const vc_camera *camera, int axis) {
    vc_vec unit = {axis == 0, axis == 1, axis == 2};
    return (vc_row){vc_pull_normal(&camera->to_ray, unit), vc_dot(camera->to_ray.origin, unit)};
}

static vc_row divisor(const vc_camera *camera) {
    return camera->perspective ? ray_row(camera, 2) : (vc_row){.offset = 1};
}

static void describe_planes(const vc_camera *camera, vc_gpu_eye *to) {
    const double sizes[2] = {camera->width, camera->height};
    for (int axis = 0; axis < 2; axis++) {
        vc_row across = scale(ray_row(camera, axis), sizes[axis]);
        store(across, to->across[axis]);
        store(across, to->planes[to->plane_count++]);
        store(vc_mix(divisor(camera), sizes[axis], across, -1), to->planes[to->plane_count++]);
    }
    for (uint32_t i = VC_SIDE_PLANES; i < camera->frustum.plane_count; i++) {
        const viscull_plane *plane = &camera->frustum.planes[i];
        if (camera->culling_planes >> i & 1)
            store((vc_row){vc_plane_normal(plane), vc_plane_distance(plane, camera->eye)},
                  to->planes[to->plane_count++]);
    }
}

void vc_describe_eye(const vc_eye *eye, vc_vec anchor, vc_gpu_eye *described) {
    const vc_detail *detail = &eye->detail;
    *described = (vc_gpu_eye){.hidden_layers = eye->hidden_layers,
                              .perspective = eye->camera.perspective,
                              .min_pixels = detail->min_pixels,
                              .min_distance = detail->min_distance,
                              .max_distance = detail->max_distance,
                              .distance_scale = (float)detail->distance_scale,
                              .error_limit = (float)detail->error_limit,
                              .corner_cosine = (float)detail->corner_cosine};
    vc_vec rest;
    vc_narrow(vc_split_point(eye->camera.eye, &rest), described->position);
    vc_narrow(rest, described->rest);
    vc_narrow(vc_sub(eye->camera.eye, anchor), described->from_anchor);
    vc_narrow(detail->forward, described->forward);
    store(divisor(&eye->camera), described->to_screen[3]);
    describe_planes(&eye->camera, described);
}

/* ---- Where things fall in a pyramid --------------------------------------------------------- */

static vc_row clip_row(const vc_camera *camera, const vc_lens *lens, int index) {
    const double *column = lens->projection + index;
    vc_vec slope = {column[0], column[4], column[8]};
    return (vc_row){vc_pull_normal(&lens->view, slope),
                    vc_dot(slope, vc_map_point(&lens->view, camera->eye)) + column[12]};
}

/* The most nearness that the host's depth buffer can give a point, times the divisor. It runs from
 * 0 at the far plane, so that floats keep their precision where depths crowd together. */
static vc_row depth_nearness(const vc_camera *camera, const vc_lens *lens, uint32_t bits) {
    vc_row z = clip_row(camera, lens, 2), w = clip_row(camera, lens, 3);
    double unit = camera->perspective ? vc_length(w.slope) : w.offset;
    bool from_zero =
        lens->depth == VISCULL_DEPTH_ZERO_TO_ONE || lens->depth == VISCULL_DEPTH_ONE_TO_ZERO;
    vc_row stored = from_zero ? z : vc_mix(z, 0.5, w, 0.5);
    vc_row nearness =
        scale(vc_depth_is_reversed(lens->depth) ? stored : vc_mix(w, 1, stored, -1), 1 / unit);

    double step = bits == 32 ? 0 : ldexp(1, -(int)(bits ? bits : 16));
    if (!camera->perspective)
        return vc_mix(nearness, 1, divisor(camera), step + DEPTH_ROUNDING);
    return vc_mix(nearness, 1 + DISTANCE_ROUNDING, divisor(camera),
                  step + DEPTH_ROUNDING * vc_length(z.slope) / unit);
}

void vc_aim_at_depth(const vc_camera *camera, const vc_lens *lens, const viscull_gpu_depth *depth,
                     uint32_t footprint, vc_gpu_eye *eye) {
    const double sizes[2] = {camera->width, camera->height}, cells = 1.0 / footprint;
    for (int axis = 0; axis < 2; axis++) {
        vc_row across = ray_row(camera, axis);
        if (axis == 1 && depth->flip_y)
            across = vc_mix(divisor(camera), 1, across, -1);
        store(vc_mix(across, sizes[axis] * cells, divisor(camera), -lens->jitter * cells),
              eye->to_screen[axis]);
        eye->blur[axis] = (float)cells;
        eye->blur[2 + axis] = (float)((SNAP + lens->jitter) * cells);
    }
    store(depth_nearness(camera, lens, depth->bits), eye->to_screen[2]);
}

void vc_aim_at_grid(const vc_camera *camera, const vc_grid *grid, vc_gpu_eye *eye) {
    const double sizes[2] = {camera->width, camera->height};
    const double cell[2] = {VC_CELL_WIDTH, VC_CELL_HEIGHT};
    const double cells[2] = {grid->width / cell[0], grid->height / cell[1]};
    for (int axis = 0; axis < 2; axis++) {
        store(scale(ray_row(camera, axis), cells[axis]), eye->to_screen[axis]);
        eye->blur[axis] = (float)(cells[axis] / sizes[axis]);
        eye->blur[2 + axis] = (float)(SNAP * eye->blur[axis] + grid->give / cell[axis]);
    }
    store(camera->perspective ? (vc_row){.offset = 1} : scale(ray_row(camera, 2), -1),
          eye->to_screen[2]);
}
