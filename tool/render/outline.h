/* The lines along which sections cut an object. Seen straight on, a cut wall is nothing else. */
#ifndef TOOL_RENDER_OUTLINE_H
#define TOOL_RENDER_OUTLINE_H

#include "algebra.h"
#include "model.h"

/* Planes in eye space. Those from `first_section` on are the sections. */
typedef struct plane_set {
    const vec4 *planes;
    uint32_t first_section, count;
} plane_set;

/* Shortens a line to what all the planes keep. False if nothing is left. */
bool outline_clip(plane_set within, vec4 ends[2]);

/* Gets a line in eye space, already clipped. Returns true to stop the walk. */
typedef bool line_visitor(void *context, const vec4 ends[2]);

/* Returns whether the visitor stopped it. */
bool outline_walk(plane_set within, const model_mesh *mesh, uint8_t lod, const mat4 *to_eye,
                  line_visitor *visit, void *context);

#endif
