#include "builder.h"

#include "text.h"

#include <string.h>
#include <viscull/viscull.h>

builder builder_begin(model *scene) {
    return (builder){model_add_mesh(scene)};
}

bool builder_add_part(builder *building, model_part look, size_t triangles, failure *why) {
    model_mesh *mesh = building->mesh;
    if (triangles > VISCULL_MAX_TRIANGLES - mesh->index_count / 3)
        return fail(why, "a mesh may have at most %u triangles", VISCULL_MAX_TRIANGLES);
    if (triangles == 0)
        return true;
    look.first_index = mesh->index_count;
    look.index_count = 3 * (uint32_t)triangles;
    mesh->parts = grow_by_one(mesh->parts, mesh->part_count, sizeof *mesh->parts);
    mesh->parts[mesh->part_count++] = look;
    return true;
}

uint32_t builder_add_vertex(builder *building, const float position[3]) {
    model_mesh *mesh = building->mesh;
    mesh->positions = grow_by_one(mesh->positions, mesh->vertex_count, sizeof *mesh->positions);
    memcpy(mesh->positions[mesh->vertex_count], position, sizeof *mesh->positions);
    return mesh->vertex_count++;
}

void builder_add_corner(builder *building, uint32_t vertex) {
    model_mesh *mesh = building->mesh;
    mesh->indices = grow_by_one(mesh->indices, mesh->index_count, sizeof *mesh->indices);
    mesh->indices[mesh->index_count++] = vertex;
}

void builder_add_stroke(builder *building, const float from[3], const float to[3]) {
    model_mesh *mesh = building->mesh;
    mesh->strokes = grow_by_one(mesh->strokes, mesh->stroke_count, sizeof *mesh->strokes);
    mesh->strokes[mesh->stroke_count++] =
        (model_stroke){{{from[0], from[1], from[2]}, {to[0], to[1], to[2]}}};
}

void builder_finish(builder *building) {
    model_mesh *mesh = building->mesh;
    mesh->positions = reallocate(mesh->positions, mesh->vertex_count, sizeof *mesh->positions);
    mesh->indices = reallocate(mesh->indices, mesh->index_count, sizeof *mesh->indices);
    model_finish_mesh(mesh);
}

bool check_room_for_objects(const model *scene, size_t count, failure *why) {
    return scene->object_count + count <= VISCULL_MAX_OBJECTS ||
           fail(why, "a scene may have at most %u objects", VISCULL_MAX_OBJECTS);
}

model_object *place_object(model *scene, uint32_t mesh, const char *name, const matrix *transform) {
    model_object *object = model_add_object(scene);
    object->name = text_copy_name(name);
    object->mesh = mesh;
    memcpy(object->transform, transform->m, sizeof object->transform);
    return object;
}
