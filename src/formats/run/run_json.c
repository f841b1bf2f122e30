/* run.json: what was analysed, how, and the headline figures. */
#include "formats/json.h"
#include "formats/run/run_write.h"
#include "run/gaps.h"
#include "run/summary.h"

static json_t *describe_input(const ThrongInput *input) {
    json_t *object =
        json_pack("{so ss so so si si so so so}", "path", throng_json_text(input->path), "kind",
                  input->is_video ? "video" : "trajectories", "format", throng_json_text(input->format), "fps",
                  throng_json_number(input->fps, 9), "first_frame", input->first_frame, "last_frame", input->last_frame,
                  "start_s", throng_json_number(input->start_s, 6), "end_s", throng_json_number(input->end_s, 6),
                  "start_time", throng_json_text(input->start_time));
    if (input->is_video)
        json_object_set_new(object, "image_size", json_pack("[ii]", input->width, input->height));
    return object;
}

static json_t *describe_camera(const ThrongCamera *camera) {
    if (camera->source < THRONG_SCALE_POINTS)
        return json_null();
    const ThrongLens *lens = &camera->lens;
    json_t *rows = json_array(), *bent = json_null();
    for (int row = 0; row < 3; row++)
        json_array_append_new(rows, throng_json_numbers(camera->projection[row], 4, 12));
    if (lens->model != THRONG_LENS_NONE)
        bent = json_pack("{ss so so so}", "model", throng_lens_name(lens->model), "centre_px",
                         throng_json_point(lens->centre), "focal_px", throng_json_point(lens->focal), "coefficients",
                         throng_json_numbers(lens->k, THRONG_LENS_COEFFICIENTS, 12));
    return json_pack("{s[ii] so so so}", "image_size", camera->width, camera->height, "height_m",
                     throng_json_number(throng_camera_height(camera), 2), "projection", rows, "lens", bent);
}

static json_t *describe_summary(const ThrongRun *run) {
    ThrongSummary summary = throng_summarize(run);
    g_autofree char *answer = throng_summary_answer(run, &summary);
    json_t *object =
        json_pack("{so so}", "answer", throng_json_text(answer), "count_method", throng_json_text(run->count_method));
    for (const ThrongFigure *figure = throng_summary_figures; figure->name; figure++)
        json_object_set_new(object, figure->name, throng_json_number(throng_summary_figure(&summary, figure), 3));
    json_object_set_new(object, "speed_bin_m_s", json_real(THRONG_SPEED_BIN_M_S));
    json_object_set_new(object, "speed_shares", throng_json_numbers(summary.speed_shares, THRONG_SPEED_BINS, 4));
    json_object_set_new(object, "group_sizes", throng_json_numbers(summary.group_sizes, THRONG_GROUP_SIZES, 0));
    return object;
}

static json_t *describe_gaps(const ThrongRun *run) {
    g_autoptr(GArray) gaps = throng_run_gaps(run);
    json_t *list = gaps ? json_array() : json_null();
    for (guint i = 0; gaps && i < gaps->len; i++) {
        ThrongPeriod gap = g_array_index(gaps, ThrongPeriod, i);
        json_array_append_new(list, json_pack("{so so}", "start_s", throng_json_number(gap.start_s, 3), "end_s",
                                              throng_json_number(gap.end_s, 3)));
    }
    return list;
}

static json_t *describe_stages(const ThrongRun *run) {
    json_t *object = json_object();
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++) {
        const ThrongStageOutcome *outcome = &run->stages[stage];
        json_object_set_new(object, throng_stage_name(stage),
                            json_pack("{so so}", "cpu_s", throng_json_number(outcome->cpu_s, 3), "skipped",
                                      throng_json_text(outcome->skipped)));
    }
    return object;
}

char *throng_run_json(const ThrongRun *run) {
    json_t *warnings = json_array();
    for (guint i = 0; i < run->warnings->len; i++)
        json_array_append_new(warnings, throng_json_text(run->warnings->pdata[i]));
    g_autoptr(json_t) root =
        json_pack("{si ss so so so so so so so}", "format_version", THRONG_RUN_VERSION, "throng_version",
                  THRONG_VERSION, "input", describe_input(&run->input), "summary", describe_summary(run), "warnings",
                  warnings, "scale", throng_json_scale(&run->camera), "camera", describe_camera(&run->camera), "stages",
                  describe_stages(run), "settings", throng_json_settings(run->settings));
    json_object_set_new(root, "partial", throng_json_text(run->partial));
    json_object_set_new(root, "gaps", describe_gaps(run));
    if (run->simulated) {
        json_t *simulation = throng_simulated_json(run->simulated);
        double step_cpu_s = throng_simulated_outcome(run->simulated, 0)->step_cpu_s;
        json_object_set_new(simulation, "step_cpu_s", throng_json_number(step_cpu_s, 4));
        json_object_set_new(root, "simulation", simulation);
    }
    return throng_json_format(root);
}
