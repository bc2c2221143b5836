#include "plain.h"

#include "arrays.h"
#include "gltf/primitives.h"
#include "matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The cosine between two axes above which a transform shears, well past the rounding of floats. */
#define LEAST_SHEAR 1e-6

typedef struct plain_writer {
    glb *out;
    GHashTable *materials; /* from a material's JSON to its index */
    uint32_t *meshes;      /* for each of the model's, its index or GLTF_NONE */
} plain_writer;

static uint32_t add_material(const plain_writer *to, const model_part *part) {
    double color[4];
    for (int channel = 0; channel < 4; channel++)
        color[channel] = fmin(fmax(part->color[channel], 0), 1);
    cJSON *json = cJSON_CreateObject();
    cJSON *shading = cJSON_AddObjectToObject(json, "pbrMetallicRoughness");
    cJSON_AddItemToObject(shading, "baseColorFactor", cJSON_CreateDoubleArray(color, 4));
    cJSON_AddNumberToObject(shading, "metallicFactor", 0);
    cJSON_AddStringToObject(json, "alphaMode", part->opaque ? "OPAQUE" : "BLEND");
    cJSON_AddBoolToObject(json, "doubleSided", part->double_sided);

    g_autofree char *key = cJSON_PrintUnformatted(json);
    const uint32_t *known = g_hash_table_lookup(to->materials, key);
    if (known) {
        cJSON_Delete(json);
        return *known;
    }
    uint32_t index = glb_add(to->out, GLTF_MATERIAL, json);
    g_hash_table_insert(to->materials, g_steal_pointer(&key), g_memdup2(&index, sizeof index));
    return index;
}

static cJSON *add_primitive(glb *out, cJSON *mesh_json, const void *positions, selection chosen) {
    accessor values = {.bytes = positions,
                       .stride = sizeof(float[3]),
                       .type = COMPONENT_FLOAT,
                       .width = ACCESSOR_VEC3};
    cJSON *json = json_append_object(mesh_json, "primitives");
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(json, "attributes"), "POSITION",
                            array_add(out, &values, chosen, USE_POSITIONS));
    return json;
}

static void add_part(const plain_writer *to, const model_mesh *mesh, const model_part *part,
                     cJSON *mesh_json) {
    if (part->index_count == 0)
        return;
    const uint32_t *indices = mesh->indices + part->first_index;
    selection used = select_vertices(indices, part->index_count);
    cJSON *json = add_primitive(to->out, mesh_json, mesh->positions, used);
    cJSON_AddNumberToObject(json, "indices",
                            array_add_indices(to->out, indices, part->index_count, used));
    cJSON_AddNumberToObject(json, "material", add_material(to, part));
    free(used.elements);
}

static bool is_point(const model_stroke *stroke) {
    const float *from = stroke->ends[0], *to = stroke->ends[1];
    return from[0] == to[0] && from[1] == to[1] && from[2] == to[2];
}

static void add_strokes(glb *out, const model_mesh *mesh, primitive_mode mode, cJSON *mesh_json) {
    selection ends = {allocate(mesh->stroke_count, sizeof(uint32_t[2])), 0};
    for (uint32_t i = 0; i < mesh->stroke_count; i++) {
        if (is_point(&mesh->strokes[i]) != (mode == MODE_POINTS))
            continue;
        ends.elements[ends.count++] = 2 * i;
        if (mode == MODE_LINES)
            ends.elements[ends.count++] = 2 * i + 1;
    }
    if (ends.count > 0)
        cJSON_AddNumberToObject(add_primitive(out, mesh_json, mesh->strokes, ends), "mode", mode);
    free(ends.elements);
}

static uint32_t add_mesh(const plain_writer *to, const model_mesh *mesh) {
    cJSON *json = cJSON_CreateObject();
    for (uint32_t i = 0; i < mesh->lods[0].part_count; i++)
        add_part(to, mesh, &mesh->parts[mesh->lods[0].first_part + i], json);
    add_strokes(to->out, mesh, MODE_LINES, json);
    add_strokes(to->out, mesh, MODE_POINTS, json);
    return glb_add(to->out, GLTF_MESH, json);
}

/* ---- Transforms that a node cannot have ----------------------------------------------------- */

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* One that flattens counts too. */
static bool shears(const matrix *transform) {
    for (int axis = 0; axis < 3; axis++) {
        const double *a = transform->m + 4 * axis, *b = transform->m + 4 * ((axis + 1) % 3);
        if (!(fabs(dot(a, b)) < LEAST_SHEAR * sqrt(dot(a, a) * dot(b, b))))
            return true;
    }
    return false;
}

static void move_point(const matrix *transform, float point[3]) {
    double moved[3] = {0};
    matrix_add_point(transform, (double[]){point[0], point[1], point[2]}, 1, moved);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (float)moved[axis];
}

/* Moves all of the transform but its translation into a copy of the mesh. */
static uint32_t add_baked_mesh(const plain_writer *to, model_mesh mesh, matrix *transform) {
    matrix linear = *transform;
    linear.m[12] = linear.m[13] = linear.m[14] = 0;
    memcpy(transform->m, MATRIX_IDENTITY.m, sizeof(double[12]));

    mesh.positions = duplicate(mesh.positions, mesh.vertex_count, sizeof *mesh.positions);
    mesh.strokes = duplicate(mesh.strokes, mesh.stroke_count, sizeof *mesh.strokes);
    mesh.indices = duplicate(mesh.indices, mesh.index_count, sizeof *mesh.indices);
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        move_point(&linear, mesh.positions[i]);
    for (uint32_t i = 0; i < 2 * mesh.stroke_count; i++)
        move_point(&linear, mesh.strokes[i / 2].ends[i % 2]);
    for (uint32_t i = 0; matrix_mirrors(&linear) && i < mesh.index_count; i += 3) {
        uint32_t first = mesh.indices[i];
        mesh.indices[i] = mesh.indices[i + 1];
        mesh.indices[i + 1] = first;
    }
    uint32_t index = add_mesh(to, &mesh);
    free(mesh.positions);
    free(mesh.strokes);
    free(mesh.indices);
    return index;
}

/* ---- Objects -------------------------------------------------------------------------------- */

static bool is_identity(const matrix *transform) {
    for (int i = 0; i < 16; i++)
        if (transform->m[i] != MATRIX_IDENTITY.m[i])
            return false;
    return true;
}

static void add_node(const plain_writer *to, const model *scene, const model_object *object) {
    matrix transform;
    memcpy(transform.m, object->transform, sizeof transform.m);
    uint32_t mesh = to->meshes[object->mesh];
    if (shears(&transform))
        mesh = add_baked_mesh(to, scene->meshes[object->mesh], &transform);
    else if (mesh == GLTF_NONE)
        mesh = to->meshes[object->mesh] = add_mesh(to, &scene->meshes[object->mesh]);

    cJSON *json = cJSON_CreateObject();
    if (object->name)
        cJSON_AddStringToObject(json, "name", object->name);
    cJSON_AddNumberToObject(json, "mesh", mesh);
    if (!is_identity(&transform))
        cJSON_AddItemToObject(json, "matrix", cJSON_CreateDoubleArray(transform.m, 16));
    cJSON_AddItemToArray(to->out->roots, cJSON_CreateNumber(glb_add(to->out, GLTF_NODE, json)));
}

void add_plain(glb *out, const batch *objects) {
    const model *scene = objects->scene;
    g_autoptr(GHashTable) materials =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree uint32_t *meshes = allocate(scene->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; i < scene->mesh_count; i++)
        meshes[i] = GLTF_NONE;
    plain_writer to = {out, materials, meshes};
    for (uint32_t i = 0; i < objects->count; i++)
        add_node(&to, scene, batch_object(objects, i));
}
