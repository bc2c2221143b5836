/* Keeping each object in its place: in the tree, or among the strays. */
#ifndef VC_PLACE_H
#define VC_PLACE_H

#include "scene/branch.h"
#include "scene/scene.h"

VC_INLINE bool vc_handle_is_good(const viscull_scene *scene, viscull_object handle) {
    return handle.index < scene->objects.entries.count && vc_is_live(handle.generation) &&
           vc_entry_at(&scene->objects, handle.index)->generation == handle.generation;
}

bool vc_reserve_strays(viscull_scene *scene, uint32_t count);

/* For so many objects to switch places, either way. It is done before anything changes, so that a
 * change cannot fail halfway. */
bool vc_reserve_switches(viscull_scene *scene, uint32_t count);

/* Entering takes memory that was reserved. */
void vc_enter(viscull_scene *scene, vc_member member, vc_tier tier);
vc_member vc_leave(viscull_scene *scene, uint32_t index);

/* Gives the object a new user and new layers. */
void vc_relabel(viscull_scene *scene, vc_member member);

/* Brings an object's place up to date with its record, given its bounds in the world. It cannot
 * fail, and it leaves alone the memory that was reserved for `switches`. */
void vc_settle(viscull_scene *scene, uint32_t index, const vc_object *object, vc_bounds bounds,
               uint32_t switches);

/* Makes a traveller of an object in the tree. False if there is no memory beside that for
 * `switches`. */
bool vc_set_off(viscull_scene *scene, uint32_t index, uint32_t switches);

#endif
