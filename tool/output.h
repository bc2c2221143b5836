/* The one way that the tool writes a file. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "job.h"

/* Refuses a path that leads, by any link, to a file that the scene or the views come from. */
bool output_check(const job *work, const char *path, failure *why);

/* Checks the path, and replaces the file in one step: a failure leaves an older one whole. */
bool output_write(const job *work, const char *path, const void *bytes, size_t size, failure *why);

#endif
