#include "render/picture.h"

#include "fixture.h"

#include <png.h>
#include <stdlib.h>

typedef struct color {
    int red, green, blue;
} color;

/* Rows count from the top. */
static color color_at(const model *scene, picture_kind kind, draw_list kept, int x, int row) {
    shot camera = shot_through(square_optics());
    picture image = picture_draw(&(picture_desc){kind, scene, &camera, kept, {0}});
    const uint8_t *pixel = image.pixels + 3 * (row * SIZE + x);
    color found = {pixel[0], pixel[1], pixel[2]};
    picture_free(&image);
    return found;
}

static bool is_red(color found) {
    return found.red > found.green + 40 && found.red > found.blue + 40;
}

static void kept_objects_show_in_their_colours_with_y_up(void **state) {
    (void)state;
    model scene = {0};
    add_wall(&scene, -20, -5, 5, 5, 15)->parts[0].color[0] = 1;
    scene.meshes[0].parts[0].color[1] = scene.meshes[0].parts[0].color[2] = 0;
    assert_true(is_red(color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 10)));
    assert_false(is_red(color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 30)));
    color sky = color_at(&scene, PICTURE_SHADED, (draw_list){0}, 20, 10);
    assert_true(sky.blue > sky.red + 40);

    add_wall(&scene, -10, -8, 8, -8, 8)->parts[0].opaque = false;
    color bare = color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 10);
    color tinted = color_at(&scene, PICTURE_SHADED, KEEPING(0, 1), 20, 10);
    assert_true(tinted.green > bare.green + 40 && tinted.red > tinted.green);
    model_free(&scene);
}

static void culled_objects_still_cast_shadows(void **state) {
    (void)state;
    model scene = {0};
    add_wall(&scene, -20, -5, 5, -5, 5);
    color lit = color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 20);
    add_cube(&scene, 0, 130, -20, 100);
    color shaded = color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 20);
    assert_true(shaded.red + 20 < lit.red);
    model_free(&scene);
}

static void each_kind_shows_what_it_is_for(void **state) {
    (void)state;
    model scene = {0};
    add_wall(&scene, -10, -4, 4, -4, 4);
    add_cube(&scene, 0, 0, -20, 2);
    add_cube(&scene, 15, 0, -20, 2);
    assert_true(is_red(color_at(&scene, PICTURE_CULLED, KEEPING(0, 2), 20, 20)));
    assert_false(is_red(color_at(&scene, PICTURE_CULLED, KEEPING(0, 1, 2), 20, 20)));
    assert_true(is_red(color_at(&scene, PICTURE_LOD, KEEPING(0), 20, 20)));
    assert_true(is_red(color_at(&scene, PICTURE_OVERVIEW, KEEPING(2), 36, 20)));
    assert_false(is_red(color_at(&scene, PICTURE_OVERVIEW, KEEPING(1), 20, 20)));

    int nearer = color_at(&scene, PICTURE_DEPTH, KEEPING(0, 2), 20, 20).red;
    int farther = color_at(&scene, PICTURE_DEPTH, KEEPING(0, 2), 36, 20).red;
    int nothing = color_at(&scene, PICTURE_DEPTH, KEEPING(0, 2), 0, 0).red;
    assert_true(nearer > farther && farther > nothing);
    model_free(&scene);
}

static void a_ghost_tints_and_a_hidden_object_is_not_even_red(void **state) {
    (void)state;
    model scene = {0};
    model_part *far_wall = add_wall(&scene, -20, -5, 5, -5, 5)->parts;
    far_wall->color[1] = far_wall->color[2] = 0;
    add_wall(&scene, -10, -8, 8, -8, 8);
    color bare = color_at(&scene, PICTURE_SHADED, KEEPING(0), 20, 20);
    scene.objects[1].presence = PRESENCE_GHOST;
    color tinted = color_at(&scene, PICTURE_SHADED, KEEPING(0, 1), 20, 20);
    assert_true(is_red(tinted) && tinted.green > bare.green + 20);
    scene.objects[1].presence = PRESENCE_HIDDEN;
    assert_false(is_red(color_at(&scene, PICTURE_CULLED, KEEPING(0), 20, 20)));
    model_free(&scene);
}

static int count_inked(const model *scene, draw_list kept) {
    shot camera = shot_through(square_optics());
    camera.section_count = 1;
    camera.sections[0][2] = -1;
    camera.sections[0][3] = -20;
    picture image = picture_draw(&(picture_desc){PICTURE_LOD, scene, &camera, kept, {0}});
    int inked = 0;
    for (int pixel = 0; pixel < SIZE * SIZE; pixel++)
        inked += image.pixels[3 * pixel] < 64;
    picture_free(&image);
    return inked;
}

static void a_cut_is_outlined_where_it_shows(void **state) {
    (void)state;
    model scene = {0};
    add_cube(&scene, 0, 0, -20, 5.5); /* 11 pixels across at the cut */
    add_cube(&scene, 0, 0, -10, 1);
    assert_in_range(count_inked(&scene, KEEPING(0)), 40, 44);
    assert_int_equal(count_inked(&scene, KEEPING(1)), 0);
    model_free(&scene);
}

static void a_png_reads_back_the_same(void **state) {
    (void)state;
    uint8_t pixels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 250, 251, 252}, read[sizeof pixels];
    picture image = {pixels, 2, 2};
    failure why;
    size_t size = 0;
    void *bytes = picture_encode_png(&image, &size, &why);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, bytes, size));
    assert_true(png.width == 2 && png.height == 2 && png.format == PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&png, NULL, read, 0, NULL));
    assert_memory_equal(read, pixels, sizeof pixels);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_objects_show_in_their_colours_with_y_up),
        cmocka_unit_test(culled_objects_still_cast_shadows),
        cmocka_unit_test(each_kind_shows_what_it_is_for),
        cmocka_unit_test(a_ghost_tints_and_a_hidden_object_is_not_even_red),
        cmocka_unit_test(a_cut_is_outlined_where_it_shows),
        cmocka_unit_test(a_png_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
