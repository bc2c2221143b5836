/* The nodes of a glTF file that some of its objects need, and all that those refer to. */
#ifndef TOOL_EXPORT_NODES_H
#define TOOL_EXPORT_NODES_H

#include "batch.h"
#include "copier.h"

bool copy_nodes(copier *from, const batch *objects);

#endif
