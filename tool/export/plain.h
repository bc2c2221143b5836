/* Objects that did not come from glTF, as the model holds them: names, shapes and plain colours. */
#ifndef TOOL_EXPORT_PLAIN_H
#define TOOL_EXPORT_PLAIN_H

#include "batch.h"
#include "glb.h"

void add_plain(glb *out, const batch *objects);

#endif
