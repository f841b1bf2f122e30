#include "core/levels.h"
#include "fit/validate/findings.h"

enum {
    FORMAT_VERSION = 1,
    DECIMALS = 4
};

static const char *const VERDICTS[THRONG_VERDICTS] = {NULL, "pass", "fail", "undecided", "unknown"};
static const char *const FORMS[] = {"figure", "curve",      "distribution", "diagram",
                                    "map",    "directions", "shares",       "flows"};

static json_t *number(double value) {
    return throng_json_number(value, DECIMALS);
}

static json_t *flows_of(const ThrongTrait *trait) {
    json_t *flows = json_array();
    for (int i = 0; i < trait->count; i++)
        json_array_append_new(flows,
                              json_pack("{so sb so}", "share", number(trait->values[i]), "closed",
                                        trait->flows[i].closed, "path_m", throng_json_points(trait->flows[i].path)));
    return flows;
}

/* One side: its mean and, unless it is a map, the range over its runs. */
static json_t *side_of(const ThrongComparison *comparison, const ThrongCheck *check, bool is_reference) {
    const ThrongTrait *mean = is_reference ? check->reference : check->other;
    if (mean->kind->form == THRONG_TRAIT_FLOWS)
        return json_pack("{so}", "flows", flows_of(mean));
    int first = is_reference ? 0 : comparison->setup.reference_count;
    int end = is_reference ? comparison->setup.reference_count : comparison->setup.count;
    json_t *side = json_pack("{s[] sb}", "mean", "at_least", mean->at_least);
    bool has_range = end - first > 1 && !mean->grid.columns;
    if (has_range)
        json_object_update_new(side, json_pack("{s[] s[]}", "least", "most"));
    for (int i = 0; i < mean->count; i++) {
        json_array_append_new(json_object_get(side, "mean"), number(mean->weights[i] > 0 ? mean->values[i] : NAN));
        if (!has_range)
            continue;
        double least = NAN, most = NAN;
        for (int run = first; run < end; run++) {
            const ThrongTrait *trait = throng_portrait_trait(comparison->portraits[run], check->index);
            least = fmin(least, trait->weights[i] > 0 ? trait->values[i] : NAN);
            most = fmax(most, trait->weights[i] > 0 ? trait->values[i] : NAN);
        }
        json_array_append_new(json_object_get(side, "least"), number(least));
        json_array_append_new(json_object_get(side, "most"), number(most));
    }
    return side;
}

static void add_axes(const ThrongTrait *trait, json_t *object) {
    const ThrongGrid *grid = &trait->grid;
    if (grid->columns)
        json_object_set_new(object, "grid",
                            json_pack("{so so si si}", "origin_m", throng_json_point(grid->origin), "cell_m",
                                      number(grid->cell_m), "columns", grid->columns, "rows", grid->rows));
    if (trait->kind->form == THRONG_TRAIT_DIAGRAM)
        json_object_set_new(object, "bin_per_m2", number(THRONG_DIAGRAM_BIN_PER_M2));
    if (!trait->labels)
        return;
    json_t *labels = json_array();
    for (guint i = 0; i < trait->labels->len; i++)
        json_array_append_new(labels, throng_json_text(trait->labels->pdata[i]));
    json_object_set_new(object, "labels", labels);
}

static json_t *check_of(const ThrongComparison *comparison, const ThrongCheck *check) {
    const ThrongTraitKind *kind = check->reference->kind;
    json_t *object =
        json_pack("{ss ss so ss ss so so s[oo] so so so}", "key", kind->key, "title", kind->title, "place",
                  throng_json_text(check->reference->place), "form", FORMS[kind->form], "unit", kind->unit, "verdict",
                  throng_json_text(VERDICTS[check->verdict]), "error", number(check->error), "error_over_runs",
                  number(check->least_error), number(check->most_error), "tolerance", number(check->tolerance),
                  "uncertainty", number(check->doubt), "margin", number(check->margin));
    bool is_floored = throng_trait_is_floored(check->reference, check->other);
    json_object_set_new(object, "floor", number(is_floored ? kind->floor : NAN));
    json_object_set_new(object, "beyond_chance",
                        isnan(check->margin) || comparison->setup.judged ? json_null()
                                                                         : json_boolean(check->beyond_chance));
    if (throng_trait_is_known(check->reference) || throng_trait_is_known(check->other)) {
        add_axes(check->reference, object);
        json_object_set_new(object, "reference", side_of(comparison, check, true));
        json_object_set_new(object, "other", side_of(comparison, check, false));
    }
    return object;
}

static json_t *walls_of(const char *wkt) {
    json_t *walls = json_array();
    g_autoptr(ThrongShape) shape = wkt ? throng_shape_read(wkt) : NULL;
    g_autoptr(GArray) rings = shape ? throng_shape_rings(shape) : NULL;
    for (guint i = 0; rings && i < rings->len; i++)
        json_array_append_new(walls, throng_json_points(g_array_index(rings, ThrongPoints, i)));
    return walls;
}

/* Each level and stair, with the middle of its place on the sheet. */
static json_t *levels_of(const ThrongLevels *levels) {
    json_t *list = json_array();
    for (int i = 0; levels && i < (int)levels->pieces->len; i++) {
        const ThrongPiece *piece = throng_piece_of(levels, i);
        json_array_append_new(list, json_pack("{so so}", "name", throng_json_text(throng_piece_name(levels, i)), "at_m",
                                              throng_json_point(throng_between(piece->low, piece->high, 0.5))));
    }
    return list;
}

static json_t *runs_of(const ThrongSubject *subjects, int count) {
    json_t *runs = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(runs, json_pack("{so sb so}", "path", throng_json_text(subjects[i].name), "stalled",
                                              subjects[i].stalled, "still_inside",
                                              number(subjects[i].exits ? (double)subjects[i].stranded : NAN)));
    return json_pack("{so so so so sO?}", "runs", runs, "levels", levels_of(subjects->run->site.levels), "walls_m",
                     walls_of(subjects->run->site.walkable_wkt), "alarm_s",
                     number(subjects->alarm_s > 0 ? subjects->alarm_s : NAN), "layout", subjects->layout);
}

static json_t *window_of(const ThrongWindow *window) {
    json_t *lines = json_array(), *zones = json_array(), *exits = json_array();
    for (int i = 0; i < window->site.line_count; i++) {
        const ThrongLine *line = &window->site.lines[i];
        json_array_append_new(lines, json_pack("{so so so}", "name", throng_json_text(line->name), "from",
                                               throng_json_point(line->from), "to", throng_json_point(line->to)));
    }
    for (int i = 0; i < window->site.zone_count; i++)
        json_array_append_new(zones, json_pack("{so so}", "name", throng_json_text(window->site.zones[i].name),
                                               "polygon", throng_json_points(window->site.zones[i].polygon)));
    for (guint i = 0; i < window->exits->len && !window->own_exits; i++) {
        const ThrongEndpoint *endpoint = &g_array_index(window->exits, ThrongEndpoint, i);
        json_array_append_new(exits, json_pack("{so so}", "name", throng_json_text(endpoint->name), "at_m",
                                               throng_json_point(endpoint->at)));
    }
    return json_pack("{so so so so sb so so so so}", "start_s", number(window->period.start_s), "end_s",
                     number(window->period.end_s), "period_share", number(window->period_share), "people_share",
                     number(window->people_share), "by_tracks", window->by_tracks, "finished_share",
                     number(window->finished_share), "lines", lines, "zones", zones, "exits", exits);
}

json_t *throng_comparison_json(const ThrongComparison *comparison) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    g_autofree char *answer = throng_comparison_answer(comparison);
    g_autoptr(GPtrArray) sentences = throng_comparison_notes(comparison);
    json_t *notes = json_array(), *checks = json_array();
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(notes, throng_json_text(sentences->pdata[i]));
    for (guint i = 0; i < comparison->checks->len; i++)
        json_array_append_new(checks, check_of(comparison, &g_array_index(comparison->checks, ThrongCheck, i)));
    return json_pack("{si sb so so so so so so so}", "format_version", FORMAT_VERSION, "in_part",
                     throng_comparison_is_partial_pass(comparison), "verdict",
                     throng_json_text(VERDICTS[comparison->verdict]), "answer", throng_json_text(answer), "notes",
                     notes, "reference", runs_of(setup->subjects, setup->reference_count), "other",
                     runs_of(setup->subjects + setup->reference_count, setup->count - setup->reference_count), "shared",
                     window_of(comparison->window), "checks", checks);
}
