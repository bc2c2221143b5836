/* Plays the host: hands a world to the library, in any of the ways that the API allows. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "stage.h"
#include "world.h"

#define HOST_HIDDEN_LAYER 4u

typedef struct host {
    uint64_t luck;
    viscull_scene *scene;
    viscull_mesh *meshes;
    viscull_occluder *(*occluders)[VISCULL_MAX_LODS]; /* by mesh and LOD */
    viscull_object *objects;
    bool *in_scene;
    uint32_t object_count; /* in the scene now */
    bool draws_ranges;     /* so every object needs its mesh */
} host;

/* Ends the program unless the status is VISCULL_OK. */
void require(viscull_status status, const char *call);
#define REQUIRE(call) require(call, #call)

/* A program's arguments: [VIEWS [FIRST_SEED]]. Any others end it. */
typedef struct run_length {
    uint64_t views, first_seed;
} run_length;

run_length read_run_length(int count, char **arguments, uint64_t default_views);

/* Gives LODs errors, and most meshes clusters if they are wanted. Errors need not be true ones: the
 * culler takes them on trust, and so does the judge. */
void host_refine_meshes(world *place, uint64_t *luck, bool with_clusters);

host host_create(const world *place, uint64_t seed);
void host_destroy(host *engine, const world *place);

/* Adds, moves, changes and removes objects until the scene matches the world. */
void host_follow(host *engine, const world *place);

/* Draws the obstacles into a buffer, and lists the objects that pass its test. Returns how many. */
uint32_t host_cull_with_buffer(const host *engine, const world *place, viscull_buffer *buffer,
                               const viscull_camera *camera, uint32_t *kept, uint8_t *lods);

#endif
