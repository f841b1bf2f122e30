/* The answer: each sentence gives one finding with what limits it, or says that the finding is unknown. */
#include "run/summary.h"
#include "run/wording.h"

enum {
    NAMED_FLOWS = 3
};

/* Shares below these are not worth a clause. */
static const double NOTABLE_FLOW = 0.05, NOTABLE_STANDING = 0.1, NOTABLE_GAP = 0.005;

/* A share in company with a wider range than this says nothing. */
static const double WIDEST_SHARE_RANGE = 0.6;

/* What comes before item `index` of a list of `count` in a sentence. */
static const char *joint(int index, int count) {
    return index == 0 ? "" : index == count - 1 ? " and " : ", ";
}

/* " (5 to 8)"; empty for a count that is exact or has no interval. */
static ThrongWords interval(double low, double high, const char *note) {
    ThrongWords from = throng_words_people(low), to = throng_words_people(high);
    if (isnan(low) || isnan(high) || g_str_equal(from.text, to.text))
        return (ThrongWords){""};
    return throng_words(" (%s%s to %s)", note, from.text, to.text);
}

/* A line with the reason, if the stage has one. */
static void tell_unknown(GString *text, const char *sentence, const ThrongRun *run, ThrongStage stage) {
    const char *reason = run->stages[stage].skipped;
    g_string_append_printf(text, "%s%s%s\n", sentence, reason ? " " : "", reason ? reason : "");
}

static void tell_count(GString *text, const ThrongRun *run, const ThrongSummary *summary) {
    const char *where = run->input.is_video ? "in view" : "present";
    if (summary->observed_share == 0) {
        g_string_append(text, "Nothing could be observed, so the number of people and their safety are unknown.\n");
        return;
    }
    if (isnan(summary->people_mean)) {
        g_string_append(text, "The number of people is unknown.");
    } else if (summary->people_peak < 0.5) {
        g_string_append_printf(text, "No one was found in %s.", throng_words_duration(summary->duration_s).text);
    } else {
        ThrongWords mean = throng_words_people(summary->people_mean);
        g_string_append_printf(text, "Over %s, %s %s %s on average%s, and %s%s at the peak, at %s.",
                               throng_words_duration(summary->duration_s).text, mean.text,
                               g_str_equal(mean.text, "1") ? "person was" : "people were", where,
                               interval(summary->people_mean_low, summary->people_mean_high, "90 % interval ").text,
                               throng_words_people(summary->people_peak).text,
                               interval(summary->people_peak_low, summary->people_peak_high, "").text,
                               throng_words_time(run, summary->people_peak_time_s).text);
    }
    if (1 - summary->observed_share >= NOTABLE_GAP)
        g_string_append_printf(text, " %s of the time could not be observed, and is left out.",
                               throng_words_share(1 - summary->observed_share).text);
    g_string_append_c(text, '\n');
}

static void tell_shares(GString *text, const ThrongRun *run) {
    const ThrongFlows *flows = &run->flows;
    int named = 1, percents[THRONG_MOST_FLOWS + 1], rest = 100;
    while (named < MIN(flows->flow_count, NAMED_FLOWS) && flows->flows[named].share >= NOTABLE_FLOW)
        named++;
    throng_flows_percents(flows, percents);
    g_string_append(text, "Of those on the move, ");
    for (int i = 0; i < named; i++) {
        g_string_append_printf(text, "%s%d %% %s%s", joint(i, named), percents[i + 1], i == 0 ? "went " : "",
                               throng_words_route(run, &flows->flows[i]).text);
        rest -= percents[i + 1];
    }
    if (rest > 0)
        g_string_append_printf(text, "; %d %% took other ways", rest);
    if (rest > 0 && named < flows->flow_count)
        g_string_append_printf(text, ", including %s",
                               throng_words_counted(flows->flow_count - named, "smaller flow", "smaller flows").text);
    g_string_append_c(text, '.');
}

static void tell_flows(GString *text, const ThrongRun *run, const ThrongSummary *summary) {
    const ThrongFlows *flows = &run->flows;
    if (isnan(summary->flows)) {
        tell_unknown(text, "Where they went is unknown.", run, THRONG_STAGE_FLOWS);
        return;
    }
    if (flows->flow_count == 0)
        g_string_append(text, "No common route was found.");
    else
        tell_shares(text, run);
    if (flows->conflict_count > 0)
        g_string_append_printf(text, " People opposed or crossed each other in %s.",
                               throng_words_counted(flows->conflict_count, "conflict", "conflicts").text);
    g_string_append_c(text, '\n');
}

static void tell_speed(GString *text, const ThrongRun *run, const ThrongSummary *summary) {
    if (isnan(summary->speed_median_m_s)) {
        g_string_append(text,
                        isnan(summary->standing_share) ? "Their speed is unknown.\n" : "They stood or shuffled.\n");
        return;
    }
    bool is_estimated = throng_camera_is_estimated(&run->camera);
    g_string_append_printf(text, "They typically moved at %s%s m/s", is_estimated ? "an estimated " : "",
                           throng_words_number(summary->speed_median_m_s, is_estimated ? 1 : 2).text);
    ThrongWords slow = throng_words_number(summary->speed_slow_m_s, 1);
    ThrongWords fast = throng_words_number(summary->speed_fast_m_s, 1);
    if (!g_str_equal(slow.text, fast.text))
        g_string_append_printf(text, ", mostly between %s and %s", slow.text, fast.text);
    if (summary->standing_share >= NOTABLE_STANDING)
        g_string_append_printf(text, ", and stood or shuffled for %s of their time",
                               throng_words_share(summary->standing_share).text);
    g_string_append(text, ".\n");
}

static void tell_groups(GString *text, const ThrongRun *run, const ThrongSummary *summary) {
    if (!(summary->people_tracked > 0)) {
        bool has_tracks = throng_run_has(run, THRONG_STAGE_TRACKS);
        tell_unknown(text, has_tracks ? "No one was followed singly, so groups are unknown." : "Groups are unknown.",
                     run, THRONG_STAGE_TRACKS);
        return;
    }
    /* In footage, someone who leaves the view and comes back gets a new track. */
    int tracked = (int)summary->people_tracked;
    ThrongWords whole = run->input.is_video ? throng_words_counted(tracked, "person followed", "people followed")
                                            : throng_words_counted(tracked, "person in all", "people in all");
    double low = summary->grouped_share_low, high = summary->grouped_share_high;
    if (isnan(summary->groups) || high - low > WIDEST_SHARE_RANGE) {
        g_string_append_printf(text, "Groups among the %s are unknown%s.\n", whole.text,
                               isnan(summary->groups) ? ""
                                                      : ": most were seen too briefly, or too close together, to tell");
        return;
    }
    if (summary->groups == 0) {
        g_string_append_printf(text, "No groups were found among the %s.\n", whole.text);
        return;
    }
    g_string_append_printf(text, "Of the %s, %s", whole.text, throng_words_share(summary->grouped_share).text);
    if (high > low)
        g_string_append_printf(text, " (%s to %s)", throng_words_number(100 * low, 0).text,
                               throng_words_share(high).text);
    if (summary->largest_group == 2)
        g_string_append_printf(text, " were in company, in %s.\n",
                               throng_words_counted((int)summary->groups, "pair", "pairs").text);
    else
        g_string_append_printf(text, " were in company, in %s of %s%d.\n",
                               throng_words_counted((int)summary->groups, "group", "groups").text,
                               summary->groups > 1 ? "up to " : "", (int)summary->largest_group);
}

static void tell_alert_kinds(GString *text, const ThrongRun *run) {
    int counts[THRONG_ALERT_KINDS] = {0}, kinds = 0, told = 0;
    double first_s = INFINITY;
    for (int i = 0; i < run->alerts.count; i++) {
        kinds += counts[run->alerts.alerts[i].kind]++ == 0;
        first_s = fmin(first_s, run->alerts.alerts[i].start_s);
    }
    g_string_append_printf(
        text, "%s raised, %s %s: ", throng_words_counted(run->alerts.count, "alert was", "alerts were").text,
        run->alerts.count == 1 ? "at" : "the first at", throng_words_time(run, first_s).text);
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++) {
        if (counts[kind] == 0)
            continue;
        g_autofree char *name = g_ascii_strdown(throng_alert_words(kind)->title, -1);
        g_string_append_printf(text, "%s%s", joint(told++, kinds), name);
        if (kinds > 1 && counts[kind] > 1)
            g_string_append_printf(text, " (%d)", counts[kind]);
    }
    g_string_append_c(text, '.');
}

static void tell_safety(GString *text, const ThrongRun *run, const ThrongSummary *summary) {
    if (isnan(summary->alerts))
        g_string_append(text, "Safety was not assessed.");
    else if (summary->alerts == 0 && isnan(summary->standing_share))
        g_string_append(text, "Density raised no alert; the other dangers cannot be seen without motion.");
    else if (summary->alerts == 0)
        g_string_append(text, "No alert was raised.");
    else
        tell_alert_kinds(text, run);
    if (summary->density_peak_per_m2 > 0)
        g_string_append_printf(text, " The densest spot held %s%s people/m², at %s.",
                               throng_camera_is_estimated(&run->camera) ? "an estimated " : "",
                               throng_words_number(summary->density_peak_per_m2, 1).text,
                               throng_words_time(run, summary->density_peak_time_s).text);
    g_string_append_c(text, '\n');
}

static void tell_scale(GString *text, const ThrongCamera *camera) {
    if (!throng_camera_is_estimated(camera))
        return;
    g_string_append_printf(text, "Metres are %s",
                           camera->source == THRONG_SCALE_HEIGHTS ? "estimated from people's heights" : "guessed");
    if (isfinite(camera->uncertainty))
        g_string_append_printf(text, ": ±%s on speeds and ±%s on densities",
                               throng_words_share(camera->uncertainty).text,
                               throng_words_share(2 * camera->uncertainty).text);
    g_string_append(text, ".\n");
}

char *throng_summary_answer(const ThrongRun *run, const ThrongSummary *summary) {
    GString *text = g_string_new(NULL);
    ThrongSummary rounded = throng_summary_rounded(*summary);
    if (run->partial)
        g_string_append_printf(text, "Partial result. %s\n", run->partial);
    if (run->simulated)
        throng_simulated_tell(run->simulated, text);
    tell_count(text, run, &rounded);
    if (summary->observed_share != 0 && !(summary->people_peak < 0.5)) {
        /* The levels of a building lie side by side, where left and right mean nothing. */
        if (!run->site.levels)
            tell_flows(text, run, summary);
        tell_speed(text, run, summary);
        if (!run->simulated || summary->groups > 0)
            tell_groups(text, run, summary);
        tell_safety(text, run, summary);
        tell_scale(text, &run->camera);
    }
    if (run->warnings->len > 0)
        g_string_append_printf(text, "Read the run's %s before relying on this.",
                               run->warnings->len == 1 ? "warning"
                                                       : throng_words("%u warnings", run->warnings->len).text);
    return g_strchomp(g_string_free(text, FALSE));
}
