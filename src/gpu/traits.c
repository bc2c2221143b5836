/* Mirrors the groups and the section sets that have changed. */
#include "gpu/mirror.h"

static void put_group(viscull_gpu *gpu, uint32_t index) {
    vc_bounds bounds;
    if (!vc_group_bounds(gpu->scene, index + 1, &bounds))
        return;
    vc_vec rest, center = vc_split_point(bounds.center, &rest);
    uint32_t radius = vc_float_bits(vc_round_up(vc_length(bounds.extent)));
    vc_put_texel(gpu, VC_SHEET_TRAITS, 2 * index, vc_texel_of(center, radius));
    vc_put_texel(gpu, VC_SHEET_TRAITS, 2 * index + 1, vc_texel_of(rest, 0));
}

static void put_sections(viscull_gpu *gpu, uint32_t index) {
    const vc_sections *sections = &gpu->scene->section_sets.items[index];
    uint32_t address = 2 * gpu->group_capacity + VISCULL_MAX_SECTIONS * index;
    for (uint32_t i = 0; i < VISCULL_MAX_SECTIONS; i++) {
        viscull_plane plane = i < sections->count ? sections->planes[i] : (viscull_plane){0};
        vc_put_texel(gpu, VC_SHEET_TRAITS, address + i,
                     vc_texel_of(vc_plane_normal(&plane),
                                 vc_float_bits((float)vc_plane_distance(&plane, gpu->anchor))));
    }
}

void vc_mirror_traits(viscull_gpu *gpu) {
    const viscull_scene *scene = gpu->scene;
    const vc_extras *extras = &scene->objects.extras;
    bool all = !gpu->is_current || vc_taxicab(vc_sub(gpu->anchor, scene->tree.origin)) > 0;
    gpu->anchor = scene->tree.origin;
    if (extras->groups.count > gpu->group_capacity) {
        gpu->group_capacity = extras->groups.count + extras->groups.count / 2;
        all = true;
    }
    all |= vc_fit_sheet(&gpu->planner, &gpu->sheets[VC_SHEET_TRAITS].resource,
                        2 * gpu->group_capacity + VISCULL_MAX_SECTIONS * scene->section_sets.count);

    if (all || extras->group_changes != gpu->seen_group_changes)
        for (uint32_t i = 0; i < extras->groups.count; i++)
            if (all || extras->groups.items[i].stamp > gpu->seen_group_changes)
                put_group(gpu, i);
    if (all || scene->changes != gpu->seen_changes)
        for (uint32_t i = 0; i < scene->section_sets.count; i++)
            if (all || i >= gpu->section_sets ||
                scene->section_sets.items[i].stamp > gpu->seen_changes)
                put_sections(gpu, i);
    gpu->seen_group_changes = extras->group_changes;
    gpu->section_sets = scene->section_sets.count;
}
