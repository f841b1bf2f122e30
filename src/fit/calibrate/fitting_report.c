#include "fit/calibrate/fitting_report.h"

#include "fit/calibrate/misfit.h"
#include "fit/validate/findings.h"

/* A value this near an end of its range, as a share of the range, has run into it. */
static const double AT_THE_END = 0.01;

enum {
    NAME_WIDTH = 44,
    COLUMN_WIDTH = 11
};

static const ThrongShowing *showing_of(const GArray *showings, const ThrongSpecimen *specimen) {
    for (guint i = 0; i < showings->len; i++)
        if (g_array_index(showings, ThrongShowing, i).specimen == specimen)
            return &g_array_index(showings, ThrongShowing, i);
    return NULL;
}

static double error_of(const ThrongShowing *showing, guint trait) {
    if (!showing || !showing->mean)
        return NAN;
    return throng_trait_error(throng_portrait_trait(showing->specimen->portraits[showing->use], trait),
                              throng_portrait_trait(showing->mean, trait));
}

/* A direction in which no one crossed a line is fitted, but not worth a row. */
static bool is_listed(const ThrongTrait *observed) {
    bool is_line = observed->kind->limit == THRONG_LIMIT_FLOW || observed->kind->limit == THRONG_LIMIT_COUNT;
    return throng_misfit_uses(observed) && !(is_line && observed->values[observed->count - 1] == 0);
}

static void append_cell(GString *text, const char *words, int width) {
    g_autofree char *padding = g_strnfill(MAX(abs(width) - g_utf8_strlen(words, -1), 1), ' ');
    g_string_append_printf(text, "%s%s", width < 0 ? words : padding, width < 0 ? padding : words);
}

static void append_row(GString *text, const char *name, const char *first, const char *second, const char *third) {
    g_string_append(text, "\n");
    append_cell(text, name, -NAME_WIDTH);
    append_cell(text, first, COLUMN_WIDTH);
    append_cell(text, second, COLUMN_WIDTH);
    append_cell(text, third, COLUMN_WIDTH + COLUMN_WIDTH / 2);
}

static void append_parameters(GString *text, const ThrongFitting *fitting) {
    g_string_append(text, "\n");
    append_row(text, "Parameter", "before", "fitted", "fits as well");
    for (const ThrongParameter *parameter = fitting->parameters;
         parameter < fitting->parameters + fitting->parameter_count; parameter++) {
        ThrongWords span = throng_words("%s to %s", throng_words_number(parameter->low, 2).text,
                                        throng_words_number(parameter->high, 2).text);
        append_row(text, parameter->range.name, throng_words_number(parameter->before, 3).text,
                   throng_words_number(parameter->value, 3).text, parameter->pinned ? span.text : "not pinned down");
    }
}

static ThrongWords cell_of(const GArray *showings, const ThrongSpecimen *specimen, guint trait) {
    const ThrongShowing *showing = showing_of(showings, specimen);
    const ThrongTraitKind *kind = throng_portrait_trait(specimen->portraits[THRONG_USE_ALL], trait)->kind;
    return showing ? throng_error_words(kind, error_of(showing, trait)) : throng_words("-");
}

static void append_errors(GString *text, const ThrongFitting *fitting, const ThrongSpecimen *specimen) {
    const GArray *observed = specimen->portraits[THRONG_USE_ALL];
    g_autofree char *name = g_filename_display_basename(specimen->observed->name);
    g_autofree char *heading = g_strdup_printf("Error on %s", name);
    g_string_append(text, "\n");
    append_row(text, heading, "before", "fitted", "held out");
    for (guint i = 0; i < observed->len; i++) {
        const ThrongTrait *trait = throng_portrait_trait(observed, i);
        if (is_listed(trait) && (trait->kind->form == THRONG_TRAIT_FIGURE || trait->kind->form == THRONG_TRAIT_MAP))
            append_row(text, throng_trait_words(trait).text, cell_of(fitting->before, specimen, i).text,
                       cell_of(fitting->after, specimen, i).text, cell_of(fitting->held_out, specimen, i).text);
    }
}

static const char *model_name(const ThrongFitting *fitting) {
    return throng_sim_model(fitting->setup.specimens->settings.simulation.model)->name;
}

static double fitted_speed_m_s(const ThrongFitting *fitting) {
    double factor = fitting->setup.specimens->settings.demand.speed_factor;
    for (int i = 0; i < fitting->parameter_count; i++)
        if (g_str_equal(fitting->parameters[i].range.name, "demand.speed_factor"))
            factor = fitting->parameters[i].value;
    return factor * fitting->speed_m_s;
}

char *throng_fitting_failure(const ThrongFitting *fitting) {
    GString *text = fitting->failed->len ? g_string_new("The fit fails these checks of `throng validate`: ") : NULL;
    for (guint i = 0; i < fitting->failed->len; i++)
        g_string_append_printf(text, "%s%s", (const char *)fitting->failed->pdata[i],
                               i + 1 < fitting->failed->len ? "; " : ".");
    return text ? g_string_free(text, FALSE) : NULL;
}

char *throng_fitting_answer(const ThrongFitting *fitting) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "Fitted the %s model in %d simulations. The typical error is %s of its tolerance",
                           model_name(fitting), fitting->simulations, throng_words_share(fitting->misfit).text);
    if (isfinite(fitting->misfit_before))
        g_string_append_printf(text, "; it was %s.", throng_words_share(fitting->misfit_before).text);
    else
        g_string_append(text, "; before, the simulation stalled.");
    g_string_append_printf(
        text, "\nWith no one in their way, the fitted people walk at %s m/s on average; before, %s m/s.",
        throng_words_number(fitted_speed_m_s(fitting), 2).text,
        throng_words_number(fitting->speed_m_s * fitting->setup.specimens->settings.demand.speed_factor, 2).text);
    append_parameters(text, fitting);
    for (int i = 0; i < fitting->setup.count; i++)
        append_errors(text, fitting, &fitting->setup.specimens[i]);
    return g_string_free(text, FALSE);
}

/* A part of a period is as much less certain as it is shorter. */
static bool misses(const ThrongFitting *fitting, const ThrongShowing *showing, guint index) {
    const ThrongTrait *observed = throng_portrait_trait(showing->specimen->portraits[showing->use], index);
    double share =
        showing->use == THRONG_USE_ALL ? 1 : __builtin_popcount(THRONG_HELD_OUT_BLOCKS) / (double)THRONG_BLOCKS;
    double doubt = g_array_index(showing->specimen->doubts, double, index) / sqrt(share);
    double tolerance = throng_tolerance(&fitting->setup.tolerances, observed->kind->limit);
    return is_listed(observed) && !(fabs(error_of(showing, index)) <= fmax(tolerance, doubt));
}

static void note_held_out(const ThrongFitting *fitting, GPtrArray *notes) {
    for (guint i = 0; i < fitting->held_out->len; i++) {
        const ThrongShowing *showing = &g_array_index(fitting->held_out, ThrongShowing, i);
        const GArray *observed = showing->specimen->portraits[showing->use];
        g_autoptr(GString) missed = g_string_new(showing->stalled ? "; the simulation stalled" : "");
        for (guint k = 0; k < observed->len; k++)
            if (misses(fitting, showing, k))
                g_string_append_printf(missed, "; %s", throng_trait_words(throng_portrait_trait(observed, k)).text);
        if (missed->len)
            g_ptr_array_add(notes, g_strdup_printf("On what was held out of %s, the fit misses: %s.",
                                                   showing->specimen->observed->name, missed->str + 2));
    }
}

bool throng_fitting_holds(const ThrongFitting *fitting) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < fitting->setup.count; i++) {
        const ThrongSubject *observed = fitting->setup.specimens[i].observed;
        if (observed->run->partial)
            g_ptr_array_add(notes, g_strdup_printf("%s is a partial run. %s", observed->name, observed->run->partial));
    }
    note_held_out(fitting, notes);
    return !notes->len && !fitting->failed->len;
}

GPtrArray *throng_fitting_notes(const ThrongFitting *fitting) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) loose = g_string_new(NULL);
    g_autoptr(GString) bounded = g_string_new(NULL);
    for (int i = 0; i < fitting->parameter_count; i++) {
        const ThrongParameter *parameter = &fitting->parameters[i];
        const ThrongFitRange *range = &parameter->range;
        double room = MIN(parameter->value - range->least, range->most - parameter->value);
        if (!parameter->pinned || room < AT_THE_END * (range->most - range->least))
            g_string_append_printf(parameter->pinned ? bounded : loose, ", %s", range->name);
    }
    if (loose->len)
        g_ptr_array_add(notes, g_strdup_printf("The data cannot pin down %s: other values fit as well, and may behave "
                                               "differently in another crowd. Add a run that is denser, or freer.",
                                               loose->str + 2));
    if (bounded->len)
        g_ptr_array_add(notes,
                        g_strdup_printf("The fit ran into the end of the range of %s: the model may be making up "
                                        "for something that it lacks, or for a wrong scale or count.",
                                        bounded->str + 2));
    note_held_out(fitting, notes);
    if (fitting->failed->len)
        g_ptr_array_add(notes, throng_fitting_failure(fitting));
    return notes;
}

static json_t *errors_of(const ThrongFitting *fitting, const ThrongSpecimen *specimen) {
    const GArray *observed = specimen->portraits[THRONG_USE_ALL];
    json_t *errors = json_array();
    for (guint i = 0; i < observed->len; i++) {
        const ThrongTrait *trait = throng_portrait_trait(observed, i);
        if (is_listed(trait))
            json_array_append_new(
                errors,
                json_pack("{ss so so so so}", "key", trait->kind->key, "place", throng_json_text(trait->place),
                          "before", throng_json_number(error_of(showing_of(fitting->before, specimen), i), 4), "fitted",
                          throng_json_number(error_of(showing_of(fitting->after, specimen), i), 4), "held_out",
                          throng_json_number(error_of(showing_of(fitting->held_out, specimen), i), 4)));
    }
    return errors;
}

json_t *throng_fitting_json(const ThrongFitting *fitting) {
    json_t *parameters = json_array(), *runs = json_array();
    for (int i = 0; i < fitting->parameter_count; i++) {
        const ThrongParameter *parameter = &fitting->parameters[i];
        json_array_append_new(
            parameters, json_pack("{ss so so so so sb}", "name", parameter->range.name, "before",
                                  throng_json_number(parameter->before, 3), "value",
                                  throng_json_number(parameter->value, 3), "low", throng_json_number(parameter->low, 3),
                                  "high", throng_json_number(parameter->high, 3), "pinned", parameter->pinned));
    }
    for (int i = 0; i < fitting->setup.count; i++) {
        const ThrongSpecimen *specimen = &fitting->setup.specimens[i];
        json_array_append_new(runs, json_pack("{so sb so}", "path", throng_json_text(specimen->observed->name),
                                              "held_out", specimen->held_out, "errors", errors_of(fitting, specimen)));
    }
    return json_pack("{ss so si so so sb so so}", "model", model_name(fitting), "desired_speed_m_s",
                     throng_json_number(fitted_speed_m_s(fitting), 3), "simulations", fitting->simulations,
                     "misfit_before", throng_json_number(fitting->misfit_before, 3), "misfit",
                     throng_json_number(fitting->misfit, 3), "holds", throng_fitting_holds(fitting), "parameters",
                     parameters, "runs", runs);
}
