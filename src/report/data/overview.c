#include "report/data/data.h"

enum {
    LEAST_SPEED_BINS = 21
};

static const double RARE_SHARE = 0.01;

/* What the reader misses when a stage is skipped; NULL where that is nothing in the report. */
static const char *const FINDINGS[THRONG_STAGE_COUNT] = {
    [THRONG_STAGE_SEGMENTS] = "segments", [THRONG_STAGE_COUNTS] = "counts",
    [THRONG_STAGE_FLOWS] = "flows",       [THRONG_STAGE_TRACKS] = "tracks",
    [THRONG_STAGE_GROUPS] = "groups",     [THRONG_STAGE_MEASURES] = "measures or alerts",
};

static const char *missing_because(const ThrongRun *run, int stage) {
    bool is_expected = FINDINGS[stage] && (run->input.is_video || stage != THRONG_STAGE_SEGMENTS);
    return is_expected ? run->stages[stage].skipped : NULL;
}

/* Stages that share a reason share an entry. */
static json_t *skipped_data(const ThrongRun *run) {
    json_t *list = json_array();
    bool told[THRONG_STAGE_COUNT] = {false};
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++) {
        const char *reason = missing_because(run, stage);
        if (!reason || told[stage])
            continue;
        g_autoptr(GString) names = g_string_new(FINDINGS[stage]);
        for (int other = stage + 1; other < THRONG_STAGE_COUNT; other++) {
            if (g_strcmp0(reason, missing_because(run, other)) != 0)
                continue;
            told[other] = true;
            g_string_append_printf(names, ", no %s", FINDINGS[other]);
        }
        json_array_append_new(list, json_pack("{ss so}", "stages", names->str, "reason", throng_json_text(reason)));
    }
    return list;
}

static json_t *texts(const GPtrArray *strings) {
    json_t *list = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(list, throng_json_text(strings->pdata[i]));
    return list;
}

G_GNUC_PRINTF(3, 4) static void add_fact(json_t *facts, const char *term, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    json_array_append_new(facts, json_pack("[so]", term, throng_json_text(text)));
}

static void add_input(json_t *facts, const ThrongRun *run) {
    const ThrongInput *input = &run->input;
    ThrongWords kind = input->is_video ? throng_words("Footage of %d×%d pixels", input->width, input->height)
                                       : throng_words("Trajectories");
    add_fact(facts, "Input", "%s (%s), at %s frames a second. Frames %d to %d were analysed, from %s to %s.", kind.text,
             input->format ? input->format : "frames",
             throng_words_number(input->fps, 2 * (fmod(input->fps, 1) > 0)).text, input->first_frame, input->last_frame,
             throng_words_time(run, input->start_s).text, throng_words_time(run, input->end_s).text);
    if (input->start_time)
        add_fact(facts, "Clock", "Times are times of day; the input starts at %s.", input->start_time);
}

static void add_scale(json_t *facts, const ThrongCamera *camera) {
    static const char *const sources[] = {
        [THRONG_SCALE_NONE] = "Unknown.",
        [THRONG_SCALE_TRACKS] = "The input's own positions.",
        [THRONG_SCALE_POINTS] = "From the scene's ground points.",
        [THRONG_SCALE_CAMERA] = "From the camera file.",
        [THRONG_SCALE_HEIGHTS] = "Estimated from the heights of people, taken as 1.70 m on average.",
        [THRONG_SCALE_GUESSED] = "Guessed, since no one was seen whose height could be measured.",
    };
    g_autoptr(GString) text = g_string_new(sources[camera->source]);
    if (camera->source >= THRONG_SCALE_POINTS && isfinite(camera->residual_m))
        g_string_append_printf(text, " The points fit to %s m.", throng_words_number(camera->residual_m, 2).text);
    if (camera->source >= THRONG_SCALE_POINTS && camera->uncertainty >= 0.005)
        g_string_append_printf(text, " Lengths are uncertain by %s (one standard deviation).",
                               throng_words_share(camera->uncertainty).text);
    if (camera->source >= THRONG_SCALE_POINTS && isfinite(throng_camera_height(camera)))
        g_string_append_printf(text, " That puts the camera %s m above the ground.",
                               throng_words_number(throng_camera_height(camera), 1).text);
    add_fact(facts, "Scale", "%s", text->str);
}

static json_t *method_data(const ThrongRun *run) {
    json_t *facts = json_array();
    add_input(facts, run);
    add_scale(facts, &run->camera);
    if (run->count_method && throng_run_has(run, THRONG_STAGE_COUNTS))
        add_fact(facts, "Counts", "From %s.", run->count_method);
    const ThrongTrackQuality *quality = &run->track_quality;
    if (run->input.is_video && throng_tracks_count(run->trajectories) > 0 && isfinite(quality->loose_share))
        add_fact(facts, "Tracks",
                 "People were seen for %s of their tracks' time; the rest is bridged. %s of the tracks' ends lie in "
                 "mid-floor, where someone was probably lost or found again and so counts twice.",
                 throng_words_share(quality->seen_share).text, throng_words_share(quality->loose_share).text);
    if (run->blur_people)
        add_fact(facts, "Privacy", "People are blurred in every picture.");
    add_fact(facts, "Made with", "Throng %s", THRONG_VERSION);
    return facts;
}

/* The histogram ends where next to no one is faster. */
static json_t *speeds_data(const ThrongSummary *summary) {
    double shares[THRONG_SPEED_BINS];
    memcpy(shares, summary->speed_shares, sizeof shares);
    int bins = THRONG_SPEED_BINS;
    for (; bins > LEAST_SPEED_BINS && shares[bins - 2] + shares[bins - 1] < RARE_SHARE; bins--)
        shares[bins - 2] += shares[bins - 1];
    return json_pack("{sf sf so}", "bin_m_s", THRONG_SPEED_BIN_M_S, "walking_m_s", THRONG_WALKING_M_S, "shares",
                     throng_json_numbers(shares, bins, 4));
}

json_t *throng_data_overview(const ThrongRun *run, const ThrongSummary *summary) {
    ThrongSummary rounded = throng_summary_rounded(*summary);
    json_t *figures = json_object();
    for (const ThrongFigure *figure = throng_summary_figures; figure->name; figure++)
        json_object_set_new(figures, figure->name, throng_json_number(throng_summary_figure(&rounded, figure), 4));
    json_t *scale = json_pack("{ss so so}", "estimate", throng_words_estimate(run).text, "length_error",
                              throng_json_number(run->camera.uncertainty, 6), "area_error",
                              throng_json_number(2 * run->camera.uncertainty, 6));
    json_t *data = json_pack(
        "{so sb so so so so so so so so}", "clock_s", throng_json_number(throng_time_of_day_s(run), 3), "is_video",
        run->input.is_video, "scale", scale, "summary", figures, "speeds", speeds_data(summary), "group_sizes",
        throng_json_numbers(summary->group_sizes, THRONG_GROUP_SIZES, 0), "warnings", texts(run->warnings), "skipped",
        skipped_data(run), "method", method_data(run), "settings", texts(run->settings));
    return throng_data_during(data, run->input.start_s, run->input.end_s);
}
