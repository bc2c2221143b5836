#include "host.h"

#include "chance.h"
#include "sketch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(viscull_status status, const char *call) {
    if (status == VISCULL_OK)
        return;
    fprintf(stderr, "%s: %s\n", call, viscull_status_text(status));
    exit(EXIT_FAILURE);
}

static bool read_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0';
}

run_length read_run_length(int count, char **arguments, uint64_t default_views) {
    run_length length = {default_views, 1};
    if (count > 3 || (count > 1 && !read_number(arguments[1], &length.views)) ||
        (count > 2 && !read_number(arguments[2], &length.first_seed))) {
        fprintf(stderr, "usage: %s [VIEWS [FIRST_SEED]]\n", arguments[0]);
        exit(2);
    }
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return length;
}

void host_refine_meshes(world *place, uint64_t *luck, bool with_clusters) {
    for (uint32_t i = 0; i < place->scene.mesh_count; i++) {
        model_mesh *mesh = &place->scene.meshes[i];
        if (with_clusters && chance(luck, 0.9))
            sketch_clusters(mesh, (uint32_t)magnitude(luck, 1, 40));
        for (uint32_t lod = 1; lod < mesh->lod_count; lod++)
            mesh->lods[lod].error = mesh->lods[lod - 1].error + (float)magnitude(luck, 1e-4, 0.03);
    }
}

/* A one-sided part may be given turned over and declared clockwise, and indices may be narrow. */
static void add_mesh(host *engine, const model_mesh *mesh, uint32_t index) {
    viscull_mesh_desc desc = stage_describe(mesh);
    uint32_t *indices = allocate(mesh->index_count, sizeof *indices);
    memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        viscull_part *part = (viscull_part *)&desc.parts[i];
        if (part->sides == VISCULL_FRONT_CCW && chance(&engine->luck, 0.3)) {
            sketch_reverse(indices + part->first_index, part->index_count);
            part->sides = VISCULL_FRONT_CW;
        }
    }
    uint16_t *indices16 = allocate(mesh->index_count, sizeof *indices16);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        indices16[i] = (uint16_t)indices[i];
    bool narrow = mesh->vertex_count <= UINT16_MAX && chance(&engine->luck, 0.3);
    desc.indices = narrow ? NULL : indices;
    desc.indices16 = narrow ? indices16 : NULL;

    REQUIRE(viscull_mesh_add(engine->scene, &desc, &engine->meshes[index]));
    for (uint32_t lod = 0; lod < mesh->lod_count; lod++)
        REQUIRE(viscull_occluder_create(NULL, &desc, lod, &engine->occluders[index][lod]));
    free(indices16);
    free(indices);
    stage_free_description(&desc);
}

host host_create(const world *place, uint64_t seed) {
    const model *scene = &place->scene;
    host engine = {.luck = seed,
                   .meshes = allocate(scene->mesh_count, sizeof *engine.meshes),
                   .occluders = allocate(scene->mesh_count, sizeof *engine.occluders),
                   .objects = allocate(scene->object_count, sizeof *engine.objects),
                   .in_scene = allocate(scene->object_count, sizeof *engine.in_scene)};
    REQUIRE(viscull_scene_create(&(viscull_scene_desc){0}, &engine.scene));
    for (uint32_t i = WORLD_NO_MESH + 1; i < scene->mesh_count; i++)
        add_mesh(&engine, &scene->meshes[i], i);
    return engine;
}

void host_destroy(host *engine, const world *place) {
    for (uint32_t mesh = 0; mesh < place->scene.mesh_count; mesh++)
        for (uint32_t lod = 0; lod < VISCULL_MAX_LODS; lod++)
            viscull_occluder_destroy(engine->occluders[mesh][lod]);
    viscull_scene_destroy(engine->scene);
    free(engine->meshes);
    free((void *)engine->occluders);
    free(engine->objects);
    free(engine->in_scene);
}

/* ---- The scene ------------------------------------------------------------------------------ */

static viscull_box bounds_of(const model_mesh *mesh) {
    return (viscull_box){{mesh->min[0], mesh->min[1], mesh->min[2]},
                         {mesh->max[0], mesh->max[1], mesh->max[2]}};
}

/* A probe may be bounds alone, and of either kind. */
static void put_object(host *engine, const world *place, uint32_t id, const float *rounded) {
    const world_object *object = &place->objects[id];
    viscull_box box = bounds_of(&place->scene.meshes[object->mesh]);
    viscull_sphere sphere = {.radius = 1.7321f};
    double kind = id < place->first_probe ? 1 : random_unit(&engine->luck);
    bool has_mesh = kind >= 0.2 || engine->draws_ranges;
    viscull_object_desc desc = {
        .mesh = has_mesh ? engine->meshes[object->mesh] : (viscull_mesh){0},
        .box = kind < 0.15 ? &box : NULL,
        .sphere = kind >= 0.15 && kind < 0.25 ? &sphere : NULL,
        .transform = place->doubles ? NULL : rounded,
        .transform64 = place->doubles ? place->scene.objects[id].transform : NULL,
        .user = id,
        .layers = object->state == SWITCHED_OFF ? HOST_HIDDEN_LAYER : 0,
    };
    if (engine->in_scene[id])
        REQUIRE(viscull_object_change(engine->scene, engine->objects[id], &desc));
    else
        REQUIRE(viscull_object_add(engine->scene, &desc, &engine->objects[id]));
}

static void follow_object(host *engine, const world *place, uint32_t id) {
    const double *transform = place->scene.objects[id].transform;
    float rounded[16];
    to_floats(transform, rounded);
    bool wanted = place->objects[id].state != REMOVED;
    if (!wanted && engine->in_scene[id])
        REQUIRE(viscull_object_remove(engine->scene, engine->objects[id]));
    else if (wanted && (!engine->in_scene[id] || id < place->first_probe))
        put_object(engine, place, id, rounded);
    else if (wanted && place->doubles)
        REQUIRE(viscull_object_move64(engine->scene, engine->objects[id], transform));
    else if (wanted)
        REQUIRE(viscull_object_move(engine->scene, engine->objects[id], rounded));
    engine->in_scene[id] = wanted;
}

void host_follow(host *engine, const world *place) {
    engine->object_count = 0;
    for (uint32_t id = 0; id < place->scene.object_count; id++) {
        if (place->objects[id].changed)
            follow_object(engine, place, id);
        engine->object_count += engine->in_scene[id];
    }
    if (chance(&engine->luck, 0.2))
        REQUIRE(viscull_scene_rebuild(engine->scene));
}

/* ---- The buffer alone ----------------------------------------------------------------------- */

static void draw_obstacle(const host *engine, const world *place, viscull_buffer *buffer,
                          uint32_t id) {
    const model_object *object = &place->scene.objects[id];
    const viscull_occluder *occluder = engine->occluders[object->mesh][world_lod(place, id)];
    float rounded[16];
    to_floats(object->transform, rounded);
    REQUIRE(place->doubles ? viscull_buffer_draw64(buffer, occluder, object->transform)
                           : viscull_buffer_draw(buffer, occluder, rounded));
}

/* A world in floats tests half its objects by their world-space boxes, in one batch. */
static void test_objects(const world *place, const viscull_buffer *buffer, bool *visible) {
    uint32_t count = place->scene.object_count, batched = place->doubles ? 0 : count / 2;
    viscull_box *batch = allocate(batched, sizeof *batch);
    for (uint32_t id = 0; id < count; id++) {
        const model_object *object = &place->scene.objects[id];
        viscull_box box = bounds_of(&place->scene.meshes[object->mesh]);
        float rounded[16];
        to_floats(object->transform, rounded);
        if (id < batched)
            batch[id] = viscull_box_transform(box, rounded);
        else if (place->doubles)
            visible[id] = viscull_buffer_test64(buffer, box, object->transform);
        else
            visible[id] = viscull_buffer_test(buffer, box, rounded);
    }
    viscull_buffer_test_boxes(buffer, batch, batched, visible);
    free(batch);
}

uint32_t host_cull_with_buffer(const host *engine, const world *place, viscull_buffer *buffer,
                               const viscull_camera *camera, uint32_t *kept, uint8_t *lods) {
    REQUIRE(viscull_buffer_begin(buffer, camera));
    uint32_t start = (uint32_t)(place->luck % place->first_probe);
    for (uint32_t i = 0; i < place->first_probe; i++) {
        uint32_t id = (start + i) % place->first_probe;
        if (place->objects[id].state == PRESENT)
            draw_obstacle(engine, place, buffer, id);
    }
    REQUIRE(viscull_buffer_end(buffer));

    bool *visible = allocate(place->scene.object_count, sizeof *visible);
    test_objects(place, buffer, visible);
    uint32_t count = 0;
    for (uint32_t id = 0; id < place->scene.object_count; id++) {
        if (visible[id]) {
            lods[count] = world_lod(place, id);
            kept[count++] = id;
        }
    }
    free(visible);
    return count;
}
