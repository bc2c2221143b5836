#include "isolate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the child may use, beyond all that a sound file of its size needs. */
#define FREE_BYTES ((size_t)2 << 30)
#define BYTES_PER_FILE_BYTE 1024
#define FREE_SECONDS 30
#define SECONDS_PER_FILE_MIB 10

/* Both ends of the pipe run the same code, so they cannot disagree about the order of things. */
typedef struct channel {
    FILE *pipe;
    bool receiving, broken;
} channel;

/* What cannot be received is zero. */
static void pass(channel *link, void *data, size_t size) {
    if (size == 0)
        return;
    if (!link->broken)
        link->broken = link->receiving ? fread(data, size, 1, link->pipe) != 1
                                       : fwrite(data, size, 1, link->pipe) != 1;
    if (link->broken && link->receiving)
        memset(data, 0, size);
}

static void *pass_array(channel *link, void *array, size_t count, size_t size) {
    if (link->receiving)
        array = allocate(count, size);
    pass(link, array, count * size);
    return array;
}

static char *pass_string(channel *link, char *string) {
    size_t size = !link->receiving && string ? strlen(string) + 1 : 0;
    pass(link, &size, sizeof size);
    return size ? pass_array(link, string, size, 1) : NULL;
}

static void pass_mesh(channel *link, model_mesh *mesh) {
    pass(link, mesh, sizeof *mesh);
    mesh->positions = pass_array(link, mesh->positions, mesh->vertex_count, sizeof(float[3]));
    mesh->indices = pass_array(link, mesh->indices, mesh->index_count, sizeof *mesh->indices);
    mesh->parts = pass_array(link, mesh->parts, mesh->part_count, sizeof *mesh->parts);
    mesh->lods = pass_array(link, mesh->lods, mesh->lod_count, sizeof *mesh->lods);
    mesh->strokes = pass_array(link, mesh->strokes, mesh->stroke_count, sizeof *mesh->strokes);
}

static void pass_object(channel *link, model_object *object) {
    pass(link, object, sizeof *object);
    object->name = pass_string(link, object->name);
}

static void add_note(model *scene, const char *text) {
    model_add_note(scene, "%s", text);
}

static void pass_text(channel *link, model *scene, char *const *list, uint32_t index,
                      void (*add)(model *scene, const char *text)) {
    char *text = pass_string(link, link->receiving ? NULL : list[index]);
    if (link->receiving && text) {
        add(scene, text);
        free(text);
    }
}

static void pass_additions(channel *link, model *scene, model before) {
    model after = *scene; /* only the counts of these two are used */
    pass(link, &after, sizeof after);
    for (uint32_t i = before.mesh_count; i < after.mesh_count; i++)
        pass_mesh(link, link->receiving ? model_add_mesh(scene) : &scene->meshes[i]);
    for (uint32_t i = before.object_count; i < after.object_count; i++)
        pass_object(link, link->receiving ? model_add_object(scene) : &scene->objects[i]);
    for (uint32_t i = before.note_count; i < after.note_count; i++)
        pass_text(link, scene, scene->notes, i, add_note);
    for (uint32_t i = before.file_count; i < after.file_count; i++)
        pass_text(link, scene, scene->files, i, model_add_file);
}

static bool pass_outcome(channel *link, bool done, model *scene, model before, failure *why) {
    pass(link, &done, sizeof done);
    if (done)
        pass_additions(link, scene, before);
    else
        pass(link, why, sizeof *why);
    return done;
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

static void limit_resources(size_t file_size) {
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, FREE_SECONDS + SECONDS_PER_FILE_MIB * (file_size >> 20));
    g_autofree char *pages_in_use = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages_in_use, NULL, NULL))
        lower_limit(RLIMIT_AS, strtoull(pages_in_use, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) +
                                   FREE_BYTES + BYTES_PER_FILE_BYTE * file_size);
}

static _Noreturn void run_child(scene_reader *reader, model *scene, source *files, int pipe_end) {
    dup2(STDERR_FILENO, STDOUT_FILENO); /* standard output is for the tool's results alone */
    limit_resources(files->main.size);
    channel link = {.pipe = fdopen(pipe_end, "wb")};
    model before = *scene;
    failure why = {{0}};
    bool done = reader(scene, files, &why);
    if (link.pipe) {
        pass_outcome(&link, done, scene, before, &why);
        fclose(link.pipe);
    }
    _exit(EXIT_SUCCESS);
}

static bool hear_child(pid_t child, int pipe_end, model *scene, failure *why) {
    channel link = {.pipe = fdopen(pipe_end, "rb"), .receiving = true};
    link.broken = !link.pipe;
    bool done = pass_outcome(&link, false, scene, *scene, why);
    if (link.pipe)
        fclose(link.pipe);
    else
        close(pipe_end);

    int status = 0;
    waitpid(child, &status, 0);
    if (!link.broken)
        return done;
    return fail(why, "Assimp stopped while reading it (%s); the file is probably damaged",
                WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no reason given");
}

bool read_in_child(scene_reader *reader, model *scene, source *files, failure *why) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail(why, "cannot make a pipe: %s", g_strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(reader, scene, files, ends[1]);
    }
    int fork_error = errno;
    close(ends[1]);
    if (child > 0)
        return hear_child(child, ends[0], scene, why);
    close(ends[0]);
    return fail(why, "cannot start a process: %s", g_strerror(fork_error));
}
