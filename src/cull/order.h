/* Sorting the view's lists. While rows are listed, `order` gets each one's depth as its key and its
 * batch as its value. Sorting by mesh leaves the batches as the keys. */
#ifndef VC_ORDER_H
#define VC_ORDER_H

#include "cull/view.h"

/* The same for two objects only if one instanced draw can take both. */
uint32_t vc_batch_key(const vc_object *object, uint32_t lod);

/* The row must have its LOD. A centre that is NaN counts as the farthest. */
VC_INLINE void vc_write_keys(const viscull_view *view, uint32_t row, uint32_t object,
                             vc_vec center) {
    const vc_eye *eye = &view->eyes[0];
    float depth = (float)vc_dot(eye->detail.forward, vc_sub(center, eye->camera.eye));
    uint32_t key = isnan(depth) ? UINT32_MAX : vc_float_order(depth);
    vc_keyed *keys = &view->order.items[row];
    keys->key = view->desc.order == VISCULL_ORDER_BACK_TO_FRONT ? ~key : key;
    if (view->desc.order == VISCULL_ORDER_BY_MESH)
        keys->value =
            vc_batch_key(vc_object_at(&view->scene->objects, object), view->lod.items[row]);
}

void vc_sort_rows(viscull_view *view);

/* For rows that are sorted by mesh. False if there is no memory. */
bool vc_find_batches(viscull_view *view, viscull_result *result);

#endif
