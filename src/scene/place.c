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

static void settle_in_tree(viscull_scene *scene, uint32_t index, const vc_object *object,
                           vc_bounds bounds, uint32_t switches) {
    vc_tree *tree = &scene->tree;
    uint32_t slot = vc_entry_at(&scene->objects, index)->slot;
    vc_block *block = vc_block_at(tree, slot / VC_BLOCK_SIZE);
    vc_note_lanes(tree->watchers, slot / VC_BLOCK_SIZE, 1u << slot % VC_BLOCK_SIZE);
    if (vc_block_write(block, slot % VC_BLOCK_SIZE, object, bounds) ||
        vc_block_holds(tree, block, bounds) || vc_tree_stretch(tree, &scene->objects, slot, false))
        return;
    /* Without the memory to go elsewhere it stays, which only makes the tree slower. */
    if (!vc_set_off(scene, index, switches))
        vc_tree_stretch(tree, &scene->objects, slot, true);
}

void vc_settle(viscull_scene *scene, uint32_t index, const vc_object *object, vc_bounds bounds,
               uint32_t switches) {
    uint32_t slot = vc_entry_at(&scene->objects, index)->slot;
    bool was_stray = slot & VC_STRAY, is_stray = vc_object_is_stray(object);
    if (was_stray != is_stray)
        vc_enter(scene, vc_leave(scene, index), VC_SETTLED);
    else if (!is_stray)
        settle_in_tree(scene, index, object, bounds, switches);
    else if (slot != VC_NOWHERE)
        vc_note_strays(scene->tree.watchers);
}

bool vc_set_off(viscull_scene *scene, uint32_t index, uint32_t switches) {
    if (!vc_tree_reserve(&scene->allocator, &scene->tree, switches + 1))
        return false;
    vc_enter(scene, vc_leave(scene, index), VC_TRAVELLING);
    return true;
}
