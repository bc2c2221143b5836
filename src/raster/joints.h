/* Closing the joints between pieces that abut without sharing edges, in a plan or an elevation.
 *
 * There most edges are upright or level on the screen, and nothing slanted backs the joints. But a
 * pixel need not be square. Each line between two columns, or rows, of pixels may move by up to
 * half a pixel, once a frame, onto the first long rim that runs beside it. Every edge on that line
 * is then a joint: it passes through no pixel, so the pieces on its two sides leave no crack,
 * whatever their lengths and depths. A gap between them has two edges, and one of those is still a
 * rim.
 *
 * A pixel's centre stays inside it. All else allows for the move by reaching `give` farther. */
#ifndef VC_JOINTS_H
#define VC_JOINTS_H

#include "raster/buffer.h"

/* Sets the grid's `give`, which is 0 in views that would not gain. False if there is no memory. */
bool vc_start_joints(viscull_buffer *buffer);

/* Turns what it can of a desk's rims into joints. */
void vc_take_joints(viscull_buffer *buffer, vc_desk *desk);

/* Such a patch covers nothing, and would take as seams the edges that could be joints. */
static inline bool vc_is_edge_on(const vc_grid *grid, float width, float height) {
    return grid->give > 0 && VC_MIN(width, height) < VC_EDGE_MARGIN;
}

#endif
