/* Skins and animations. Both need every node to have its place in the output already. */
#ifndef TOOL_EXPORT_ANIMATIONS_H
#define TOOL_EXPORT_ANIMATIONS_H

#include "copier.h"

entry_copier copy_skin;

/* Only the channels of nodes that were copied. `has_mesh` is by node: whether its mesh was too. */
bool copy_animations(copier *from, const bool *has_mesh);

#endif
