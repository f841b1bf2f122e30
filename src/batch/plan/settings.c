#include "batch/plan/settings.h"

#include "run/wording.h"

enum {
    DAY_S = 86400
};

static bool read_length(const char *option, const char *text, int least_s, int most_s, int *length_s,
                        ThrongError *error) {
    static const struct {
        const char *names;
        int seconds;
    } UNITS[] = {{"| s| sec| second| seconds|", 1},
                 {"| | m| min| minute| minutes|", 60},
                 {"| h| hour| hours|", 3600},
                 {"| d| day| days|", DAY_S}};
    char *rest = NULL;
    double number = g_ascii_strtod(text, &rest), seconds = NAN;
    g_autofree char *unit = g_strdup_printf("| %s|", rest + (*rest == ' '));
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strstr(UNITS[i].names, unit))
            seconds = number * UNITS[i].seconds;
    if (!(seconds >= least_s && seconds <= most_s) || seconds != floor(seconds))
        return throng_misuse(error,
                             "%s cannot be \"%.40s\"; give whole seconds from %d s to %s, written as 90s, 15min or 1h",
                             option, text, least_s, throng_words_duration(most_s).text);
    *length_s = (int)seconds;
    return true;
}

/* The index of `text` among the choices, or -1. */
static int choice_of(const char *text, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (!g_ascii_strcasecmp(text, choices[i]))
            return i;
    return -1;
}

bool throng_batch_settings_read(ThrongBatchRequest request, ThrongBatchSettings *batch, ThrongError *error) {
    int order = request.date_order ? choice_of(request.date_order, (const char *[]){"", "dmy", "mdy", NULL}) : 0;
    int keep = choice_of(request.keep ? request.keep : "report", (const char *[]){"counts", "report", "all", NULL});
    if (order < 0)
        return throng_misuse(error, "--date-order cannot be \"%.40s\"; give dmy or mdy", request.date_order);
    if (keep < 0)
        return throng_misuse(error, "--keep cannot be \"%.40s\"; give counts, report or all", request.keep);
    *batch = (ThrongBatchSettings){.order = order, .keep = keep};
    if (request.time_zone && !(batch->zone = throng_zone_named(request.time_zone)))
        return throng_misuse(
            error, "--time-zone cannot be \"%.40s\"; give a name such as Europe/Berlin, or an offset such as +01:00",
            request.time_zone);
    return read_length("--bin", request.bin ? request.bin : "15min", 1, DAY_S, &batch->bin_s, error) &&
           (DAY_S % batch->bin_s == 0 ||
            throng_misuse(error, "--bin cannot be \"%s\"; give a length that divides a day, such as 5min, 15min or 1h",
                          request.bin)) &&
           read_length("--piece", request.piece ? request.piece : "15min", 10, DAY_S, &batch->piece_s, error) &&
           read_length("--lead", request.lead ? request.lead : "30s", 6, 1800, &batch->lead_s, error);
}

void throng_batch_settings_clear(ThrongBatchSettings *batch) {
    g_clear_pointer(&batch->zone, g_time_zone_unref);
}
