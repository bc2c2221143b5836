/* Puts a model's meshes and objects together, piece by piece, within the library's limits. */
#ifndef TOOL_IMPORT_BUILDER_H
#define TOOL_IMPORT_BUILDER_H

#include "matrix.h"
#include "model.h"

/* The scene owns the mesh from the start, so a failure needs no clean-up. */
typedef struct builder {
    model_mesh *mesh;
} builder;

/* No other mesh may be added to the scene before builder_finish. */
builder builder_begin(model *scene);

/* Takes the look of the part from `look`. Its 3 * `triangles` corners must follow. */
bool builder_add_part(builder *building, model_part look, size_t triangles, failure *why);

uint32_t builder_add_vertex(builder *building, const float position[3]);
void builder_add_corner(builder *building, uint32_t vertex);

/* For a point, give it twice. */
void builder_add_stroke(builder *building, const float from[3], const float to[3]);

void builder_finish(builder *building);

bool check_room_for_objects(const model *scene, size_t count, failure *why);

/* Copies the name, which may be null. */
model_object *place_object(model *scene, uint32_t mesh, const char *name, const matrix *transform);

#endif
