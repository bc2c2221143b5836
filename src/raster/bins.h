/* Sharing the screen among the tasks that draw a batch. No result depends on how it is cut. */
#ifndef VC_BINS_H
#define VC_BINS_H

#include "raster/buffer.h"

/* Cuts the grid into bins of about equal work, heaviest first. Returns how many there are. */
uint32_t vc_plan_bins(const viscull_buffer *buffer, vc_bin bins[VC_MAX_TASKS]);

/* Lists the patches of the batch that may touch a bin, front to back, and returns how many.
 * `order` needs room for twice the batch. */
uint32_t vc_sort_bin(vc_batch batch, vc_bin bin, vc_keyed *order);

#endif
