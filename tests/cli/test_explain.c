/* `explain`: finding the object, and saying what decided. */
#include "harness.h"

static void assert_reason(const char *arguments, const char *reason, bool kept) {
    cJSON *lines = run_json("explain yard.gltf %s", arguments);
    assert_string_equal(string_at(lines, "0.reason"), reason);
    assert_int_equal(cJSON_IsTrue(at(lines, "0.kept")), kept);
    cJSON_Delete(lines);
}

static void each_stage_is_named(void **state) {
    (void)state;
    assert_reason("wall " FRONT, "in_view", true);
    assert_reason("crate " FRONT, "occluded", false);
    assert_reason("crate " FRONT " --ghost wall", "in_view", true);
    assert_reason("post " FRONT " --fov 20", "frustum", false);
    assert_reason("post " FRONT " --min-pixels 300", "small", false);
    assert_reason("post " FRONT " --hide post", "layers", false);
    assert_reason("post " FRONT " --section -1,0,0,5", "section", false);
    assert_reason("post --eye 8,0,-9 --target 8,0,0", "clusters", false);
}

static void the_occluders_and_the_numbers_are_given(void **state) {
    (void)state;
    cJSON *lines = run_json("explain yard.gltf 1 " FRONT);
    assert_string_equal(string_at(lines, "0.name"), "crate");
    assert_float_equal(number_at(lines, "0.distance"), 15, 1e-3);
    assert_string_equal(string_at(lines, "0.occluders.0.name"), "wall");
    assert_float_equal(number_at(lines, "0.occluders.0.depth"), 10, 0.1);
    cJSON_Delete(lines);
    assert_contains(run_tool("explain yard.gltf 'cr*' " FRONT).out, "behind object 0, wall");
    assert_contains(run_tool("explain yard.gltf post " FRONT " --clip-box -5,-5,-5,5,5,5").out,
                    "-1,0,0,5, from --clip-box");
}

static void a_kept_object_that_does_not_show_is_told_apart(void **state) {
    (void)state;
    assert_contains(run_tool("explain yard.gltf crate " FRONT " --occlusion off").out,
                    "None of its triangles shows");
    cJSON *lines = run_json("explain yard.gltf post " FRONT);
    assert_true(cJSON_IsTrue(at(lines, "0.seen")));
    cJSON_Delete(lines);
}

static void every_view_is_explained_unless_one_is_chosen(void **state) {
    (void)state;
    cJSON *all = run_json("explain yard.gltf wall --orbit 5");
    cJSON *one = run_json("explain yard.gltf wall --orbit 5 --view 3");
    assert_int_equal(cJSON_GetArraySize(all), 5);
    assert_int_equal(cJSON_GetArraySize(one), 1);
    assert_true(cJSON_Compare(at(all, "3"), at(one, "0"), true));
    cJSON_Delete(all);
    cJSON_Delete(one);
}

static void an_ambiguous_name_lists_its_matches(void **state) {
    (void)state;
    write_yard("twins.gltf", "crate");
    assert_refused(2, "explain twins.gltf crate", "1  crate  (twins.gltf, node 2");
    assert_refused(2, "explain twins.gltf crate --json", "2  crate  (twins.gltf, node 3");
    assert_refused(2, "explain yard.gltf '*a*'", "fits those 2 objects");
    assert_refused(2, "explain yard.gltf 3", "id or name '3'");
    assert_refused(2, "explain yard.gltf", "needs an object");
}

static void assert_finds(const char *name, const char *typed, int id) {
    write_yard("named.gltf", name);
    cJSON *lines = run_json("explain named.gltf '%s' " FRONT, typed);
    assert_int_equal(number_at(lines, "0.id"), id);
    cJSON_Delete(lines);
}

static void names_may_look_like_ids_or_patterns(void **state) {
    (void)state;
    assert_finds("1", "1", CRATE);
    assert_finds("1", "name:1", POST);
    assert_finds("001", "001", POST);
    assert_finds("4711", "4711", POST);
    assert_finds("*", "*", POST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stage_is_named),
        cmocka_unit_test(the_occluders_and_the_numbers_are_given),
        cmocka_unit_test(a_kept_object_that_does_not_show_is_told_apart),
        cmocka_unit_test(every_view_is_explained_unless_one_is_chosen),
        cmocka_unit_test(an_ambiguous_name_lists_its_matches),
        cmocka_unit_test(names_may_look_like_ids_or_patterns),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
