#include "export.h"

#include "nodes.h"
#include "plain.h"

static bool is_compression(const char *extension) {
    return g_str_has_suffix(extension, "_compression");
}

static void note_omissions(const copier *from, model *report) {
    const cJSON *root = from->file.root, *item;
    cJSON_ArrayForEach(item, json_member(root, "extensionsUsed")) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        if (is_compression(name))
            model_add_note(report, "%.100s was undone, so the file may be larger.", name);
        else if (!copier_carries(name))
            model_add_note(report, "%.100s was left out: it could describe removed parts.", name);
    }
    bool has_extras =
        json_member(root, "extras") || json_member(json_member(root, "asset"), "extras");
    cJSON_ArrayForEach(item, json_member(root, "scenes")) has_extras |=
        json_member(item, "extras") != NULL;
    if (has_extras)
        model_add_note(report, "The extras of the file as a whole, or of its scene, were left out: "
                               "they could describe removed parts.");
}

/* The scene takes its name from the first file that has one. */
static void copy_titles(const copier *from) {
    const cJSON *root = from->file.root, *chosen = json_member(root, "scene");
    glb_credit(from->out, json_string(json_member(root, "asset"), "copyright", NULL));
    cJSON *scene = from->out->arrays[GLTF_SCENE]->child;
    if (from->file.counts[GLTF_SCENE] > 0 && !json_member(scene, "name"))
        copy_members(from->file.entries[GLTF_SCENE][chosen ? chosen->valueint : 0].json, scene,
                     MEMBERS("name"));
}

static bool add_gltf(glb *out, const batch *objects, source *files, model *report, failure *why) {
    copier from;
    bool done = copier_open(&from, files, out, why) && copy_nodes(&from, objects);
    if (done) {
        copy_titles(&from);
        note_omissions(&from, report);
    }
    copier_close(&from);
    return done || fail_in_file(why, files->name);
}

void *export_glb(const export_desc *desc, size_t *size, model *report, failure *why) {
    const model *scene = desc->scene;
    g_autofree uint32_t *ids = allocate(scene->object_count, sizeof *ids);
    glb out = glb_begin();
    bool done = true, has_plain = false;
    for (uint32_t file = 0, id = 0; done && file < desc->source_count; file++) {
        batch objects = {.scene = scene, .ids = ids};
        for (; id < scene->object_count && scene->objects[id].file == file; id++)
            if (desc->kept[id])
                ids[objects.count++] = id;
        if (objects.count == 0)
            continue;
        if (desc->sources[file])
            done = add_gltf(&out, &objects, desc->sources[file], report, why);
        else
            add_plain(&out, &objects);
        has_plain |= !desc->sources[file];
    }
    if (has_plain)
        model_add_note(report, "What is not from glTF keeps its names, shapes and colours, but no "
                               "normals, textures or hierarchy.");
    void *bytes = done ? glb_finish(&out, size, why) : NULL;
    glb_free(&out);
    return bytes;
}
