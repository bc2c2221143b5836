#include "roles.h"

#include "chance.h"

#include <stdlib.h>

#define SECTION_SETS 3
#define GROUPS 6

static const uint32_t flags_of[ROLE_COUNT] = {[ROLE_GHOST] = VISCULL_GHOST,
                                              [ROLE_HIDDEN] = VISCULL_HIDDEN,
                                              [ROLE_PINNED] = VISCULL_PINNED,
                                              [ROLE_THROUGH_WALLS] = VISCULL_THROUGH_WALLS,
                                              [ROLE_DOUBLED] = VISCULL_DEFORMS};

static const model_presence presence_of[ROLE_COUNT] = {[ROLE_GHOST] = PRESENCE_GHOST,
                                                       [ROLE_HIDDEN] = PRESENCE_HIDDEN,
                                                       [ROLE_THROUGH_WALLS] = PRESENCE_GHOST};

cast cast_create(const world *place, uint64_t seed) {
    return (cast){.engine = host_create(place, seed),
                  .actors = allocate(place->scene.object_count, sizeof(actor))};
}

void cast_destroy(cast *players, const world *place) {
    host_destroy(&players->engine, place);
    free(players->actors);
}

/* Each set has them in another order. */
void cast_set_sections(cast *players, const viscull_plane *planes, uint32_t count) {
    for (uint32_t set = 1; set <= SECTION_SETS; set++) {
        viscull_plane turned[VISCULL_MAX_SECTIONS];
        for (uint32_t i = 0; i < count; i++)
            turned[i] = planes[(i + set) % count];
        REQUIRE(viscull_scene_set_sections(players->engine.scene, set, turned, count));
    }
}

/* ---- What the library is told --------------------------------------------------------------- */

/* Moves a picture by so many pixels, and leaves its depths alone. */
static mat4 screen_shift(const world *place, double across, double up) {
    const optics *glass = &place->glass;
    double x = across * (glass->right - glass->left) / place->camera.width;
    double y = up * (glass->top - glass->bottom) / place->camera.height;
    mat4 shift = translation(x, y, 0);
    if (!glass->parallel)
        shift = (mat4){{{1, 0, x, 0}, {0, 1, y, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    mat4 view =
        mat4_multiply(scaling(1, 1, place->left_handed ? -1 : 1), mat4_load(place->camera.view));
    return mat4_multiply(mat4_inverse(view), mat4_multiply(shift, view));
}

/* Takes the object from where it is drawn, as far as its padding allows. */
static viscull_padding misplace(cast *players, const world *place, uint32_t id) {
    uint64_t *luck = &players->engine.luck;
    actor *player = &players->actors[id];
    viscull_padding padding = {0};
    mat4 error = mat4_identity();
    if (player->part == ROLE_DISPLACED) {
        padding.world = (float)(place->unit * magnitude(luck, 0.01, 3));
        vec4 by = vec4_scale(vec4_unit(scatter(luck, 1)), 0.999 * padding.world);
        error = translation(by.x, by.y, by.z);
    } else if (player->part == ROLE_WIDE) {
        padding.pixels = (float)magnitude(luck, 0.5, 60);
        double reach = players->shifts_on_screen && id >= place->first_probe ? padding.pixels : 0;
        double across = either_sign(luck, reach);
        error = screen_shift(place, across, either_sign(luck, reach));
    }
    mat4_store(mat4_multiply(error, mat4_load(place->scene.objects[id].transform)),
               player->transform);
    return padding;
}

static void edit_piecemeal(viscull_scene *scene, viscull_object object,
                           const viscull_object_desc *desc) {
    const uint32_t all =
        VISCULL_HIDDEN | VISCULL_GHOST | VISCULL_DEFORMS | VISCULL_PINNED | VISCULL_THROUGH_WALLS;
    REQUIRE(viscull_object_set_flags(scene, object, desc->flags, true));
    REQUIRE(viscull_object_set_padding(scene, object, desc->padding));
    REQUIRE(viscull_object_set_layers(scene, object, desc->layers));
    REQUIRE(viscull_object_set_group(scene, object, desc->group));
    REQUIRE(viscull_object_move64(scene, object, desc->transform64));
    REQUIRE(viscull_object_set_section_set(scene, object, desc->section_set));
    REQUIRE(viscull_object_set_flags(scene, object, all & ~desc->flags, false));
}

static void take_out(host *engine, viscull_object *object) {
    REQUIRE(viscull_object_remove(engine->scene, *object));
    *object = (viscull_object){0};
    engine->object_count--;
}

/* Adds it or changes it, in any of the ways. */
static void put_in(host *engine, viscull_object *object, const viscull_object_desc *desc) {
    double way = random_unit(&engine->luck);
    if (object->generation && way < 0.1)
        take_out(engine, object);
    if (!object->generation) {
        REQUIRE(viscull_object_add(engine->scene, desc, object));
        engine->object_count++;
    } else if (way < 0.4) {
        REQUIRE(viscull_object_change(engine->scene, *object, desc));
    } else {
        edit_piecemeal(engine->scene, *object, desc);
    }
}

static void follow_actor(cast *players, world *place, uint32_t id) {
    host *engine = &players->engine;
    actor *player = &players->actors[id];
    presence state = place->objects[id].state;
    viscull_object_desc desc = {.mesh = engine->meshes[place->objects[id].mesh],
                                .transform64 = player->transform,
                                .user = id,
                                .layers = state == SWITCHED_OFF ? HOST_HIDDEN_LAYER : 0,
                                .flags = flags_of[player->part],
                                .padding = misplace(players, place, id)};
    desc.group = chance(&engine->luck, 0.1) ? pick(&engine->luck, 1, GROUPS) : 0;
    desc.section_set = pick(&engine->luck, 1, SECTION_SETS);

    if (state != REMOVED)
        put_in(engine, &engine->objects[id], &desc);
    else if (engine->in_scene[id])
        take_out(engine, &engine->objects[id]);
    engine->in_scene[id] = state != REMOVED;

    desc.flags = VISCULL_STAND_IN;
    if (state != REMOVED && player->part == ROLE_DOUBLED)
        put_in(engine, &player->stand_in, &desc);
    else if (player->stand_in.generation)
        take_out(engine, &player->stand_in);
    place->scene.objects[id].presence =
        state == PRESENT ? presence_of[player->part] : PRESENCE_HIDDEN;
}

void cast_follow(cast *players, world *place) {
    uint64_t *luck = &players->engine.luck;
    for (uint32_t id = 0; id < place->scene.object_count; id++) {
        actor *player = &players->actors[id];
        bool is_recast = !players->engine.in_scene[id] || chance(luck, 0.15);
        if (is_recast)
            player->part = chance(luck, 0.6) ? ROLE_PLAIN : (role)pick(luck, 1, ROLE_COUNT - 1);
        if (is_recast || place->objects[id].changed || player->part == ROLE_WIDE)
            follow_actor(players, place, id);
    }
    if (chance(luck, 0.2))
        REQUIRE(viscull_scene_rebuild(players->engine.scene));
}
