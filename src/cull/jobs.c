/* Several views in one call. */
#include "cull/view.h"

static bool has_threads(const viscull_view *view) {
    return vc_task_limit(&view->desc.tasks) > 1;
}

static void run_job(viscull_job *job) {
    job->status = job->right_eye
                      ? viscull_cull_stereo(job->view, job->camera, job->right_eye, &job->result)
                      : viscull_cull(job->view, job->camera, &job->result);
}

/* The host's `run` need not be able to call itself, so a view with threads is never in a task. */
static void run_job_as_task(void *jobs, uint32_t index) {
    viscull_job *job = (viscull_job *)jobs + index;
    if (job->status == VISCULL_OK && !has_threads(job->view))
        run_job(job);
}

/* Fails each job that has no view, or the view of an earlier one. */
static void check_views(viscull_job *jobs, uint32_t count) {
    for (viscull_job *job = jobs; job < jobs + count; job++) {
        job->status = VISCULL_ERROR_NULL;
        job->result = (viscull_result){0};
        if (!job->view)
            continue;
        job->status = job->view->in_a_job ? VISCULL_ERROR_SAME_VIEW : VISCULL_OK;
        job->view->in_a_job = true;
    }
    for (viscull_job *job = jobs; job < jobs + count; job++)
        if (job->view)
            job->view->in_a_job = false;
}

viscull_status viscull_cull_jobs(viscull_job *jobs, uint32_t count, const viscull_tasks *tasks) {
    if (!count)
        return VISCULL_OK;
    if (!jobs)
        return VISCULL_ERROR_NULL;
    check_views(jobs, count);
    bool side_by_side = tasks && vc_task_limit(tasks) > 1;
    if (side_by_side)
        vc_run(tasks, run_job_as_task, jobs, count);

    viscull_status first_failure = VISCULL_OK;
    for (viscull_job *job = jobs; job < jobs + count; job++) {
        if (job->status == VISCULL_OK && (!side_by_side || has_threads(job->view)))
            run_job(job);
        if (first_failure == VISCULL_OK)
            first_failure = job->status;
    }
    return first_failure;
}
