#include "scene/place.h"

bool vc_reserve_strays(viscull_scene *scene, uint32_t count) {
    vc_pages *strays = &scene->objects.strays;
    return vc_pages_reserve(&scene->allocator, strays, (size_t)strays->count + count,
                            sizeof(vc_member));
}

bool vc_reserve_switches(viscull_scene *scene, uint32_t count) {
    return vc_reserve_strays(scene, count) &&
           vc_tree_reserve(&scene->allocator, &scene->tree, count);
}

static void put_stray(viscull_scene *scene, uint32_t place, vc_member member) {
    *vc_stray_at(&scene->objects, place) = member;
    vc_entry_at(&scene->objects, member.object)->slot = VC_STRAY | place;
    vc_note_strays(scene->tree.watchers);
}

void vc_enter(viscull_scene *scene, vc_member member, vc_tier tier) {
    vc_objects *objects = &scene->objects;
    if (vc_object_is_stray(vc_object_at(objects, member.object)))
        put_stray(scene, objects->strays.count++, member);
    else
        vc_tree_insert(&scene->tree, objects, member, tier);
}

vc_member vc_leave(viscull_scene *scene, uint32_t index) {
    vc_objects *objects = &scene->objects;
    uint32_t slot = vc_entry_at(objects, index)->slot;
    if (!(slot & VC_STRAY))
        return vc_tree_remove(&scene->tree, objects, slot);
    vc_member member = *vc_stray_at(objects, slot & ~VC_STRAY);
    put_stray(scene, slot & ~VC_STRAY, *vc_stray_at(objects, --objects->strays.count));
    return member;
}

void vc_relabel(viscull_scene *scene, vc_member member) {
    uint32_t slot = vc_entry_at(&scene->objects, member.object)->slot;
    if (slot & VC_STRAY)
        put_stray(scene, slot & ~VC_STRAY, member);
    else
        vc_tree_relabel(&scene->tree, slot, member);
}

void vc_resettle(viscull_scene *scene, uint32_t index, uint32_t switches) {
    uint32_t slot = vc_entry_at(&scene->objects, index)->slot;
    bool was_stray = slot & VC_STRAY;
    if (was_stray && slot != VC_NOWHERE)
        vc_note_strays(scene->tree.watchers);
    if (was_stray == vc_object_is_stray(vc_object_at(&scene->objects, index))) {
        if (was_stray || vc_tree_stretch(&scene->tree, &scene->objects, slot, false))
            return;
        /* Without the memory to go elsewhere it stays, which only makes the tree slower. */
        if (!vc_tree_reserve(&scene->allocator, &scene->tree, switches + 1)) {
            vc_tree_stretch(&scene->tree, &scene->objects, slot, true);
            return;
        }
    }
    vc_enter(scene, vc_leave(scene, index), was_stray ? VC_SETTLED : VC_TRAVELLING);
}
