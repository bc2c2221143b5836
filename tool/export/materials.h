/* Materials, with their textures and images. */
#ifndef TOOL_EXPORT_MATERIALS_H
#define TOOL_EXPORT_MATERIALS_H

#include "copier.h"

entry_copier copy_material;

#endif
