/* Which objects are in front of one that is occluded. */
#ifndef VC_HIDERS_H
#define VC_HIDERS_H

#include "cull/view.h"

/* The least and the greatest depth of an object's bounds. */
typedef struct vc_depths {
    double front, back;
} vc_depths;

vc_depths vc_object_depths(const vc_camera *camera, const vc_object *object);

/* Fills in the explanation's hiders. False if there is no memory. */
bool vc_find_hiders(const vc_eye *eye, uint32_t index, viscull_explanation *explanation);

#endif
