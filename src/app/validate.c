#include "throng/validate.h"

#include "fit/validate/findings.h"
#include "fit/validate/subjects.h"
#include "formats/json.h"
#include "pipeline/options.h"
#include "report/comparison_page.h"

static char *title_of(const char *first, const char *second) {
    g_autofree char *one = g_path_get_basename(first), *other = g_path_get_basename(second);
    return g_strdup_printf("%s and %s", one, other);
}

static ThrongFindings findings_of(const ThrongComparison *comparison, const json_t *json) {
    g_autoptr(GPtrArray) notes = throng_comparison_notes(comparison);
    g_ptr_array_add(notes, NULL);
    return (ThrongFindings){comparison->verdict == THRONG_VERDICT_PASS, throng_comparison_answer(comparison),
                            g_strjoinv("\n", (char **)notes->pdata), throng_json_format(json)};
}

static bool set_side_by_side(const char *first, const char *const *others, bool judged, const char *folder,
                             const ThrongOptions *options, ThrongFindings *findings, ThrongError *error) {
    const char *file = judged ? "validation.json" : "comparison.json";
    g_autoptr(ThrongOutput) output = folder ? throng_output_folder(folder, file, options->force, error) : NULL;
    g_autoptr(GArray) subjects = throng_subjects_new();
    if ((folder && !output) || !throng_output_spare(output, first, error) ||
        !throng_output_spare_all(output, others, error) ||
        !(judged ? throng_subjects_read_one : throng_subjects_read)(subjects, first, error))
        return false;
    int reference_count = (int)subjects->len;
    for (const char *const *other = others; *other; other++)
        if (!throng_subjects_read(subjects, *other, error))
            return false;
    if (!throng_subjects_differ(subjects, 0, 0, reference_count, error) ||
        !throng_subjects_differ(subjects, judged ? 0 : reference_count, reference_count, (int)subjects->len, error))
        return false;
    if (!judged)
        throng_subjects_align_alarms(subjects);
    ThrongComparisonSetup setup = {.subjects = (const ThrongSubject *)subjects->data,
                                   .reference_count = reference_count,
                                   .count = (int)subjects->len,
                                   .judged = judged,
                                   .period = {options->start_s > 0 ? options->start_s : -INFINITY, options->end_s},
                                   .gate_m = options->settings.scenario.gate_m,
                                   .settings = options->settings.validation,
                                   .threads = options->threads};
    g_autoptr(ThrongComparison) comparison = throng_comparison_new(&setup, error);
    if (!comparison)
        return false;
    g_autoptr(json_t) json = throng_comparison_json(comparison);
    g_autofree char *title = title_of(first, *others);
    if (output && !(throng_json_write(output, file, json_incref(json), error) &&
                    throng_comparison_page_write(json, title, output, error) && throng_output_commit(output, error)))
        return false;
    *findings = findings_of(comparison, json);
    return true;
}

bool throng_validate(const char *observed, const char *const *simulated, const char *folder,
                     const ThrongOptions *options, ThrongFindings *findings, ThrongError *error) {
    if (!*simulated)
        return throng_misuse(error, "a validation needs at least one simulated run");
    return set_side_by_side(observed, simulated, true, folder, options, findings, error);
}

bool throng_compare(const char *before, const char *after, const char *folder, const ThrongOptions *options,
                    ThrongFindings *findings, ThrongError *error) {
    return set_side_by_side(before, (const char *[]){after, NULL}, false, folder, options, findings, error);
}

void throng_findings_clear(ThrongFindings *findings) {
    g_free(findings->answer);
    g_free(findings->notes);
    g_free(findings->json);
    *findings = (ThrongFindings){0};
}
