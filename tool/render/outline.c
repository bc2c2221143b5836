#include "outline.h"

#include "raster.h"

typedef struct cutting {
    plane_set within;
    const model_mesh *mesh;
    const mat4 *to_eye;
    uint32_t section;
    vec4 plane; /* that section, in the mesh's space */
} cutting;

static bool clip_by_others(plane_set within, uint32_t skipped, vec4 ends[2]) {
    for (uint32_t i = 0; i < within.count; i++) {
        if (i == skipped)
            continue;
        double start = vec4_dot(within.planes[i], ends[0]),
               end = vec4_dot(within.planes[i], ends[1]);
        if (!(start >= 0 || end >= 0))
            return false;
        if (start < 0 || end < 0)
            ends[end < 0] = vec4_mix(ends[0], ends[1], start / (start - end));
    }
    return true;
}

bool outline_clip(plane_set within, vec4 ends[2]) {
    return clip_by_others(within, within.count, ends);
}

static bool is_box_cut(const cutting *cut) {
    int kept = 0;
    for (int corner = 0; corner < 8; corner++)
        kept += vec4_dot(cut->plane, box_corner(cut->mesh, corner)) > 0;
    return kept > 0 && kept < 8;
}

/* What only touches the plane from the side that is cut away has no line. */
static bool cut_triangle(const cutting *cut, const uint32_t *indices, vec4 ends[2]) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        vec4 from = vec4_point(cut->mesh->positions[indices[i]]);
        vec4 to = vec4_point(cut->mesh->positions[indices[(i + 1) % 3]]);
        double start = vec4_dot(cut->plane, from), end = vec4_dot(cut->plane, to);
        if ((start > 0) != (end > 0) && count < 2)
            ends[count++] = mat4_apply(cut->to_eye, vec4_mix(from, to, start / (start - end)));
    }
    return count == 2 && clip_by_others(cut->within, cut->section, ends);
}

static bool walk_part(const cutting *cut, draw_range part, line_visitor *visit, void *context) {
    vec4 ends[2];
    for (uint32_t at = 0; at < part.index_count; at += 3)
        if (cut_triangle(cut, &cut->mesh->indices[part.first_index + at], ends) &&
            visit(context, ends))
            return true;
    return false;
}

bool outline_walk(plane_set within, const model_mesh *mesh, uint8_t lod, const mat4 *to_eye,
                  line_visitor *visit, void *context) {
    portion whole = {.lod = lod};
    for (uint32_t section = within.first_section; section < within.count; section++) {
        cutting cut = {within, mesh, to_eye, section,
                       mat4_pull_back(to_eye, within.planes[section])};
        if (!is_box_cut(&cut))
            continue;
        for (uint32_t i = 0; i < portion_range_count(mesh, whole); i++)
            if (walk_part(&cut, portion_range(mesh, whole, i), visit, context))
                return true;
    }
    return false;
}
