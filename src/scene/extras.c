#include "scene/extras.h"

/* NOLINTBEGIN(bugprone-sizeof-expression): `pages` is an array of pointers */

bool vc_extras_reserve(const viscull_allocator *allocator, vc_extras *extras, uint32_t object,
                       uint32_t group) {
    if (!VC_EXTEND(allocator, extras->groups, group) ||
        !VC_EXTEND(allocator, extras->pages, object / VC_EXTRAS_A_PAGE + 1))
        return false;
    vc_extra **page = &extras->pages.items[object / VC_EXTRAS_A_PAGE];
    if (!*page)
        *page = vc_allocate(allocator, VC_EXTRAS_A_PAGE, sizeof **page);
    return *page;
}

size_t vc_extras_bytes(const vc_extras *extras) {
    size_t bytes = VC_ARRAY_BYTES(extras->pages) + VC_ARRAY_BYTES(extras->groups);
    for (uint32_t i = 0; i < extras->pages.count; i++)
        bytes += extras->pages.items[i] ? VC_EXTRAS_A_PAGE * sizeof(vc_extra) : 0;
    return bytes;
}

/* NOLINTEND(bugprone-sizeof-expression) */

void vc_extras_release(const viscull_allocator *allocator, vc_extras *extras) {
    for (uint32_t i = 0; i < extras->pages.count; i++)
        vc_release(allocator, extras->pages.items[i]);
    vc_release(allocator, (void *)extras->pages.items);
    vc_release(allocator, extras->groups.items);
}

void vc_stir_group(vc_extras *extras, uint32_t group) {
    if (group)
        extras->groups.items[group - 1].stamp = ++extras->group_changes;
}

void vc_extras_put(vc_extras *extras, uint32_t object, vc_traits traits, const float extent[3]) {
    vc_extra *extra = vc_extra_at(extras, object);
    *extra = (vc_extra){.traits = traits, .extent = {extent[0], extent[1], extent[2]}};
    extras->count++;
    if (!traits.group)
        return;
    vc_group *group = &extras->groups.items[traits.group - 1];
    extra->next = group->first;
    if (extra->next)
        vc_extra_at(extras, extra->next - 1)->previous = object + 1;
    group->first = object + 1;
    vc_stir_group(extras, traits.group);
}

void vc_extras_take(vc_extras *extras, uint32_t object) {
    const vc_extra *extra = vc_extra_at(extras, object);
    extras->count--;
    if (!extra->traits.group)
        return;
    if (extra->next)
        vc_extra_at(extras, extra->next - 1)->previous = extra->previous;
    if (extra->previous)
        vc_extra_at(extras, extra->previous - 1)->next = extra->next;
    else
        extras->groups.items[extra->traits.group - 1].first = extra->next;
    vc_stir_group(extras, extra->traits.group);
}
