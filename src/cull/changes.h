/* What has appeared and what has vanished since a view's last result, in time that follows the
 * lengths of the two lists and not the size of the scene. */
#ifndef VC_CULL_CHANGES_H
#define VC_CULL_CHANGES_H

#include "base/memory.h"

/* An object is the one that was listed only if all three are the same. */
typedef struct vc_listed {
    uint32_t object, generation, user;
} vc_listed;

typedef struct vc_tracker {
    VC_ARRAY(vc_listed) last;
    VC_ARRAY(uint32_t) rows; /* for each object, its row in `last`; stale if that names another */
    VC_ARRAY(uint32_t) appeared, vanished;
} vc_tracker;

/* Compares the view's lists with the last. False, with those kept, if there is no memory. */
bool vc_track_changes(viscull_view *view, viscull_result *result);

void vc_tracker_release(const viscull_allocator *allocator, vc_tracker *tracker);

#endif
