/* Meshes, with only the vertices that their primitives use. */
#ifndef TOOL_EXPORT_MESHES_H
#define TOOL_EXPORT_MESHES_H

#include "copier.h"

entry_copier copy_mesh;

#endif
