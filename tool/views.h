/* Where the frames of a run look from. */
#ifndef TOOL_VIEWS_H
#define TOOL_VIEWS_H

#include "model.h"
#include "settings.h"

/* Leaves in the scene the views that were asked for, else its own, else an orbit. */
bool views_choose(model *scene, const settings *asked, double aspect, failure *why);

/* Where a picture's sky is: along the up axis if that was given or the view is a plan, and
 * otherwise along the view's own up direction. */
void views_find_sky(const model_view *view, const settings *asked, double sky[3]);

/* The view after some frames of a slow walk: forward, and turning to the left. */
model_view views_walk(const model_view *start, uint32_t steps);

#endif
