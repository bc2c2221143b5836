/* Holds the exact test of triangles against the sampling renderer, both ways. */
#include "sight/sight.h"
#include "render/judge.h"
#include "scenes/scenes.h"

#include "fixture.h"

#include <stdlib.h>

typedef struct counts {
    uint32_t seen, shown, lost;
} counts;

static counts compare(const model *scene, const shot *camera, bool at_centres) {
    uint32_t *all = allocate(scene->object_count, sizeof *all);
    uint32_t *seen = allocate(scene->object_count, sizeof *seen), count = 0;
    for (uint32_t id = 0; id < scene->object_count; id++)
        all[id] = id;
    sight view = sight_create(
        scene, camera, (draw_list){.objects = all, .count = scene->object_count}, at_centres);
    for (uint32_t id = 0; id < scene->object_count; id++)
        if (sight_sees(&view, id))
            seen[count++] = id;
    sight_destroy(&view);

    /* Any point means at any size too, so the judge gets more pixels. */
    shot judged = *camera;
    judged.width *= at_centres ? 1 : 4;
    judged.height *= at_centres ? 1 : 4;
    judge_rules rules = {.samples = at_centres ? pattern_center() : pattern_any(1)};
    judge *referee = judge_create(scene, &judged, &rules);
    verdict found = judge_cull(referee, (draw_list){.objects = seen, .count = count});
    judge_destroy(referee);
    free(seen);
    free(all);
    return (counts){count, found.visible, found.wrong_count};
}

/* A few of the scene's own views. Some are made parallel. */
static counts compare_views(const char *name, bool at_centres, bool cut) {
    model scene = {0};
    failure why;
    assert_true(scenes_build(&scene, name, 800, &why));
    for (uint32_t id = 0; id < scene.object_count; id += 17)
        scene.objects[id].presence = PRESENCE_GHOST;
    counts sum = {0};
    for (uint32_t i = 0; i < 2; i++) {
        model_view view = scene.views[(i + 2 * cut) * scene.view_count / 4];
        view.ortho = i & 1;
        view.fov = view.ortho ? 30 : 60;
        lens frame = lens_from_view(&view, 128, 72);
        shot camera = shot_from_lens(&frame);
        camera.section_count = cut;
        camera.sections[0][1] = -1;
        camera.sections[0][3] = view.target[1] + 0.37;
        counts one = compare(&scene, &camera, at_centres);
        sum = (counts){sum.seen + one.seen, sum.shown + one.shown, sum.lost + one.lost};
    }
    model_free(&scene);
    return sum;
}

/* What is seen but owns no sample ties with another object, shows only between the samples, or
 * shows only by the outline of its cut. */
static void it_sees_all_that_shows_and_little_else(void **state) {
    (void)state;
    for (int trial = 0; trial < 8; trial++) {
        bool at_centres = trial & 2, cut = trial & 4;
        counts sum = compare_views(trial & 1 ? "city" : "plant", at_centres, cut);
        assert_int_equal(sum.lost, 0);
        assert_true(sum.shown > 20);
        assert_in_range(sum.seen, sum.shown,
                        sum.shown + sum.shown / (at_centres && !cut ? 100 : 5));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_sees_all_that_shows_and_little_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
