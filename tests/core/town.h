/* A built-in scene, both as a scene and as loose occluders and boxes for a stand-alone buffer. */
#ifndef TESTS_CORE_TOWN_H
#define TESTS_CORE_TOWN_H

#include "fixture.h"

#define TOWN_OBJECTS 3000

typedef struct town {
    model source;
    vec4 origin; /* where the scene's own is in the world */
    viscull_scene *scene;
    viscull_object objects[TOWN_OBJECTS];
    viscull_occluder **occluders;    /* by mesh */
    viscull_box boxes[TOWN_OBJECTS]; /* in the world */
} town;

/* "city" or "plant". Each object's `user` is its index. */
town *town_create(const char *name, viscull_allocator allocator);
town *town_create_at(const char *name, viscull_allocator allocator, vec4 origin);
void town_destroy(town *place);

/* For a group of tests whose state is the city. */
int set_up_city(void **state);
int tear_down_town(void **state);

/* One of `count` cameras, evenly spread along the scene's walk. */
lens town_lens(const town *place, uint32_t index, uint32_t count);

/* Makes some objects into each special kind, and gives others groups and sections. */
void town_use_every_feature(town *place);

/* Culls from such a camera in stereo, with a size limit, and at times a section or depth clamp. */
viscull_result town_cull_in_full(const town *place, viscull_view *view, uint32_t index,
                                 uint32_t count);

/* Puts what moves where it is in a frame. */
void town_animate(town *place, uint32_t frame);

/* Begins the buffer, draws every object and ends it. */
void town_draw(const town *place, viscull_buffer *buffer, lens eye);

/* A stand-alone buffer with the settings of a view. */
viscull_buffer_desc buffer_like(viscull_view_desc desc);
viscull_buffer *new_buffer(viscull_buffer_desc desc);

#endif
