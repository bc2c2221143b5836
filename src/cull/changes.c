#include "cull/view.h"

static vc_listed listed_in_row(const viscull_view *view, uint32_t row) {
    uint32_t object = view->objects.items[row];
    return (vc_listed){object, vc_entry_at(&view->scene->objects, object)->generation,
                       view->user.items[row]};
}

/* Crosses the object off the last list. False if it is not there. */
static bool cross_off(vc_tracker *tracker, vc_listed now) {
    uint32_t row = tracker->rows.items[now.object];
    if (row >= tracker->last.count || memcmp(&tracker->last.items[row], &now, sizeof now) != 0)
        return false;
    tracker->last.items[row].object = VC_NONE;
    return true;
}

/* Either list of changes may be as long as a result, so a frame that keeps no more objects than an
 * earlier one allocates nothing. */
static bool make_room(const viscull_scene *scene, vc_tracker *tracker, uint32_t kept) {
    const viscull_allocator *allocator = &scene->allocator;
    tracker->appeared.count = tracker->vanished.count = 0;
    return VC_EXTEND(allocator, tracker->rows, scene->objects.records.count) &&
           VC_RESERVE(allocator, tracker->last, kept - VC_MIN(kept, tracker->last.count)) &&
           VC_RESERVE(allocator, tracker->appeared, kept) &&
           VC_RESERVE(allocator, tracker->vanished, VC_MAX(kept, tracker->last.count));
}

bool vc_track_changes(viscull_view *view, viscull_result *result) {
    vc_tracker *tracker = &view->tracker;
    if (!make_room(view->scene, tracker, view->kept))
        return false;
    for (uint32_t row = 0; row < view->kept; row++)
        if (!cross_off(tracker, listed_in_row(view, row)))
            tracker->appeared.items[tracker->appeared.count++] = view->user.items[row];
    for (uint32_t row = 0; row < tracker->last.count; row++)
        if (tracker->last.items[row].object != VC_NONE)
            tracker->vanished.items[tracker->vanished.count++] = tracker->last.items[row].user;

    for (uint32_t row = 0; row < view->kept; row++) {
        tracker->last.items[row] = listed_in_row(view, row);
        tracker->rows.items[view->objects.items[row]] = row;
    }
    tracker->last.count = view->kept;
    result->appeared = tracker->appeared.items;
    result->appeared_count = tracker->appeared.count;
    result->vanished = tracker->vanished.items;
    result->vanished_count = tracker->vanished.count;
    return true;
}

void vc_tracker_release(const viscull_allocator *allocator, vc_tracker *tracker) {
    vc_release(allocator, tracker->last.items);
    vc_release(allocator, tracker->rows.items);
    vc_release(allocator, tracker->appeared.items);
    vc_release(allocator, tracker->vanished.items);
}
