#include "snapshot.h"

#include "output.h"
#include "views.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool file_path_format(file_path *path, failure *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    return length < sizeof path->text || fail(why, "the path of --output is too long");
}

bool snapshot_write(const job *work, const frame *culled, const model_view *view, picture_kind kind,
                    const char *path, failure *why) {
    if (!output_check(work, path, why))
        return false;

    lens optics = lens_from_view(view, work->width, work->height);
    shot camera = job_shot(work, &optics);
    picture_desc desc = {.kind = kind,
                         .scene = &work->scene,
                         .camera = &camera,
                         .kept = stage_copy_result(&culled->result, job_has_clusters(work))};
    views_find_sky(view, work->asked, desc.up);
    picture image = picture_draw(&desc);
    size_t size = 0;
    void *png = picture_encode_png(&image, &size, why);
    bool written = png && output_write(work, path, png, size, why);
    free(png);
    picture_free(&image);
    stage_free_copy(&desc.kept);
    return written;
}
