/* Plays a host that uses every kind of object. The world's model is what is drawn; the library is
 * told only what such a host would know. */
#ifndef TESTS_ROLES_H
#define TESTS_ROLES_H

#include "host.h"

typedef enum role {
    ROLE_PLAIN,
    ROLE_GHOST,
    ROLE_HIDDEN,
    ROLE_PINNED,
    ROLE_THROUGH_WALLS,
    ROLE_DISPLACED, /* drawn away from where the library has it, within its padding in the world */
    ROLE_WIDE,      /* the same, on the screen */
    ROLE_DOUBLED,   /* it does not occlude, and a stand-in of the same shape does */
    ROLE_COUNT
} role;

typedef struct actor {
    role part;
    double transform[16];    /* as the library has it */
    viscull_object stand_in; /* zeroed if it has none; it has the actor's `user` */
} actor;

typedef struct cast {
    host engine;
    actor *actors;
    bool shifts_on_screen; /* there is one eye, and nothing that would cut what is shifted */
} cast;

cast cast_create(const world *place, uint64_t seed);
void cast_destroy(cast *players, const world *place);

/* Every object gets these planes as its own. */
void cast_set_sections(cast *players, const viscull_plane *planes, uint32_t count);

/* Gives some objects new roles, and brings the scene and the model's presences up to date. */
void cast_follow(cast *players, world *place);

#endif
