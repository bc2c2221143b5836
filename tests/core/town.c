#include "town.h"

#include "scenes/scenes.h"

static void find_box(town *place, uint32_t id) {
    const model_object *object = &place->source.objects[id];
    const model_mesh *mesh = &place->source.meshes[object->mesh];
    viscull_box own = viscull_box_expand(viscull_box_empty(), mesh->min);
    float transform[16];
    to_floats(object->transform, transform);
    place->boxes[id] = viscull_box_transform(viscull_box_expand(own, mesh->max), transform);
}

static void shift(double point[3], vec4 by) {
    point[0] += by.x;
    point[1] += by.y;
    point[2] += by.z;
}

town *town_create(const char *name, viscull_allocator allocator) {
    return town_create_at(name, allocator, (vec4){0});
}

town *town_create_at(const char *name, viscull_allocator allocator, vec4 origin) {
    town *place = allocate(1, sizeof *place);
    const model *source = &place->source;
    place->origin = origin;
    assert_true(scenes_build(&place->source, name, TOWN_OBJECTS, &(failure){0}));
    assert_int_equal(source->object_count, TOWN_OBJECTS);
    assert_ok(viscull_scene_create(&(viscull_scene_desc){.allocator = allocator}, &place->scene));

    viscull_mesh *meshes = allocate(source->mesh_count, sizeof *meshes);
    place->occluders = allocate(source->mesh_count, sizeof(viscull_occluder *));
    for (uint32_t i = 0; i < source->mesh_count; i++) {
        viscull_mesh_desc described = stage_describe(&source->meshes[i]);
        meshes[i] = add_mesh(place->scene, &described);
        assert_ok(viscull_occluder_create(&allocator, &described, 0, &place->occluders[i]));
        stage_free_description(&described);
    }
    for (uint32_t id = 0; id < TOWN_OBJECTS; id++) {
        shift(source->objects[id].transform + 12, origin);
        viscull_object_desc desc = {.mesh = meshes[source->objects[id].mesh], .user = id};
        place->objects[id] =
            add_object(place->scene, desc, mat4_load(source->objects[id].transform));
        find_box(place, id);
    }
    free(meshes);
    return place;
}

void town_destroy(town *place) {
    for (uint32_t i = 0; i < place->source.mesh_count; i++)
        viscull_occluder_destroy(place->occluders[i]);
    free(place->occluders);
    viscull_scene_destroy(place->scene);
    model_free(&place->source);
    free(place);
}

int set_up_city(void **state) {
    *state = town_create("city", (viscull_allocator){0});
    return 0;
}

int tear_down_town(void **state) {
    town_destroy(*state);
    return 0;
}

lens town_lens(const town *place, uint32_t index, uint32_t count) {
    model_view view = place->source.views[index * place->source.view_count / count];
    shift(view.eye, place->origin);
    shift(view.target, place->origin);
    return lens_from_view(&view, WIDTH, HEIGHT);
}

/* Keeps what is below a height. */
static viscull_plane ceiling(const town *place, double height) {
    return (viscull_plane){{0, -1, 0}, place->origin.y + height};
}

void town_use_every_feature(town *place) {
    static const uint32_t flags[16] = {VISCULL_HIDDEN, VISCULL_GHOST, VISCULL_PINNED,
                                       VISCULL_THROUGH_WALLS, VISCULL_STAND_IN};
    viscull_scene *scene = place->scene;
    viscull_plane low = ceiling(place, 3.123);
    assert_ok(viscull_scene_set_sections(scene, 1, &low, 1));
    for (uint32_t id = 0; id < TOWN_OBJECTS; id++) {
        viscull_object object = place->objects[id];
        viscull_padding padding = {id % 17 ? 0 : 0.25f, id % 19 ? 0 : 6};
        assert_ok(viscull_object_set_flags(scene, object, flags[id % 16], true));
        assert_ok(viscull_object_set_padding(scene, object, padding));
        assert_ok(viscull_object_set_group(scene, object, id % 3 ? 0 : 1 + id / 12));
        assert_ok(viscull_object_set_section_set(scene, object, id % 7 == 0));
    }
}

viscull_result town_cull_in_full(const town *place, viscull_view *view, uint32_t index,
                                 uint32_t count) {
    lens left = town_lens(place, index, count), right = left;
    right.view[12] -= 0.064;
    viscull_plane high = ceiling(place, 15.321);
    viscull_camera eyes[2] = {stage_camera(&left), stage_camera(&right)};
    for (viscull_camera *eye = eyes; eye < eyes + 2; eye++) {
        eye->min_pixels = 12;
        eye->sections = &high;
        eye->section_count = index % 3 == 1;
        eye->depth_clamp = index % 2;
    }
    return cull_stereo(view, eyes[0], eyes[1]);
}

void town_animate(town *place, uint32_t frame) {
    model_animate(&place->source, frame);
    for (uint32_t i = 0; i < place->source.mover_count; i++) {
        uint32_t id = place->source.movers[i].object;
        const double *transform = place->source.objects[id].transform;
        assert_ok(viscull_object_move64(place->scene, place->objects[id], transform));
        find_box(place, id);
    }
}

void town_draw(const town *place, viscull_buffer *buffer, lens eye) {
    viscull_camera camera = stage_camera(&eye);
    assert_ok(viscull_buffer_begin(buffer, &camera));
    for (uint32_t id = 0; id < TOWN_OBJECTS; id++) {
        const model_object *object = &place->source.objects[id];
        assert_ok(viscull_buffer_draw64(buffer, place->occluders[object->mesh], object->transform));
    }
    assert_ok(viscull_buffer_end(buffer));
}

viscull_buffer_desc buffer_like(viscull_view_desc desc) {
    return (viscull_buffer_desc){.depth = desc.depth,
                                 .samples = desc.samples,
                                 .buffer_width = desc.buffer_width,
                                 .buffer_height = desc.buffer_height,
                                 .simd = desc.simd,
                                 .tasks = desc.tasks};
}

viscull_buffer *new_buffer(viscull_buffer_desc desc) {
    viscull_buffer *buffer = NULL;
    assert_ok(viscull_buffer_create(&desc, &buffer));
    return buffer;
}
