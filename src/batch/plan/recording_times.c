#include "batch/plan/recording_times.h"

#include "run/wording.h"

/* How far a container's or a file system's clock may be from the recorder's and still bear it out. */
static const double AGREEING_S = 300;

static const char BY_CONTAINER[] = "container";
static const char PASS_BY_CONTAINER[] = "repeated hour, settled by the container";
static const char PASS_BY_WRITING[] = "repeated hour, settled by when the file was written";
static const char PASS_ASSUMED[] = "repeated hour, assumed from the order of the files";

static bool is_listed(const ThrongRecording *recording) {
    return !g_strcmp0(recording->time_source, "list");
}

static bool refuse_date(const ThrongRecording *recording, ThrongStamp written, ThrongDateOrder order, const char *list,
                        ThrongError *error) {
    g_autofree char *where =
        is_listed(recording) ? g_strdup_printf("%s:%d", list, recording->line) : g_strdup(recording->shown);
    if (order)
        return throng_fail(error,
                           "%s: %02d/%02d/%d is no date with the %s first, as in the other dates or --date-order; "
                           "write all dates one way",
                           where, written.day, written.month, written.year,
                           order == THRONG_DAY_FIRST ? "day" : "month");
    return throng_fail(error,
                       "%s: the date %02d/%02d/%d is ambiguous, as either number may be the month; add "
                       "--date-order dmy or --date-order mdy",
                       where, written.day, written.month, written.year);
}

bool throng_clock_order(GPtrArray *recordings, ThrongDateOrder order, const char *list, ThrongError *error) {
    ThrongDateOrder orders[2] = {order, order}; /* of names, and of the list */
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        if (recording->time_source && !orders[is_listed(recording)])
            orders[is_listed(recording)] = recording->stamp.hint;
    }
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        ThrongStamp written = recording->stamp;
        if (recording->time_source && !throng_stamp_order(&recording->stamp, orders[is_listed(recording)]))
            return refuse_date(recording, written, orders[is_listed(recording)], list, error);
    }
    return true;
}

GTimeZone *throng_clock_zone(const GPtrArray *recordings, GTimeZone *chosen, GPtrArray *notes) {
    const ThrongStamp *with_offset = NULL;
    bool is_needed = false, is_shown = false;
    for (guint i = 0; i < recordings->len && !chosen; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        chosen = recording->zone;
        is_needed |= recording->time_source && !recording->stamp.has_offset;
        is_shown |= recording->time_source || !isnan(recording->facts.created_s);
        if (!with_offset && recording->time_source && recording->stamp.offset_s)
            with_offset = &recording->stamp;
    }
    if (chosen)
        return g_time_zone_ref(chosen);
    bool is_fixed = with_offset && !is_needed;
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    GTimeZone *zone = is_fixed ? g_time_zone_new_offset(with_offset->offset_s) : g_time_zone_ref(local);
    if (is_shown)
        g_ptr_array_add(notes,
                        g_strdup_printf("No time zone was given, so times are %s in %s, %s. Name the site's with "
                                        "--time-zone, such as Europe/Berlin.",
                                        is_needed ? "read and shown" : "shown", g_time_zone_get_identifier(zone),
                                        is_fixed ? "the first file's offset" : "this machine's"));
    return zone;
}

/* A recording whose stamp falls in the hour that the clocks repeated. */
typedef struct {
    ThrongRecording *recording;
    double passes_s[2];
} Ambiguous;

/* The one pass in which another clock's time for the file's start or end would be right, or -1. */
static int pass_by(const Ambiguous *ambiguous, double other_clock_s) {
    bool fits[2];
    for (int pass = 0; pass < 2; pass++) {
        double after_s = other_clock_s - ambiguous->passes_s[pass];
        fits[pass] = MIN(fabs(after_s), fabs(after_s - ambiguous->recording->facts.duration_s)) < AGREEING_S;
    }
    return fits[0] == fits[1] ? -1 : fits[1];
}

static void choose_pass(const Ambiguous *ambiguous, int pass, const char *how) {
    g_autofree char *source = g_strconcat(ambiguous->recording->time_source, "; ", how, NULL);
    ambiguous->recording->start_s = ambiguous->passes_s[pass];
    ambiguous->recording->time_source = g_intern_string(source);
}

static bool settle_by_other_clocks(const Ambiguous *ambiguous) {
    int by_container = pass_by(ambiguous, ambiguous->recording->facts.created_s);
    int by_writing = pass_by(ambiguous, ambiguous->recording->modified_s);
    /* A recorder that writes local time into the container is an hour or two out, and may fit the wrong pass. */
    if (by_writing >= 0)
        choose_pass(ambiguous, by_writing, PASS_BY_WRITING);
    else if (by_container >= 0)
        choose_pass(ambiguous, by_container, PASS_BY_CONTAINER);
    return by_container >= 0 || by_writing >= 0;
}

/* A list is taken to be in order. In a folder, a recorder adds to the name that is taken already. */
static int by_likely_order(const void *a, const void *b) {
    const ThrongRecording *one = ((const Ambiguous *)a)->recording, *other = ((const Ambiguous *)b)->recording;
    if (one->line != other->line)
        return one->line - other->line;
    if (one->stamp.second != other->stamp.second)
        return one->stamp.second < other->stamp.second ? -1 : 1;
    int longer = (int)strlen(one->shown) - (int)strlen(other->shown);
    return longer ? longer : strcmp(one->shown, other->shown);
}

/* The first pass, unless the camera's other files leave more room in the second. A copy goes with its original. */
static int free_pass(const Ambiguous *ambiguous, const GPtrArray *recordings) {
    const ThrongRecording *own = ambiguous->recording;
    double taken_s[2] = {0, 0};
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *other = recordings->pdata[i];
        if (other->problem || isnan(other->start_s) || strcmp(other->camera, own->camera) != 0)
            continue;
        for (int pass = 0; pass < 2; pass++) {
            double start_s = ambiguous->passes_s[pass];
            if (other->start_s == start_s && !strcmp(other->content, own->content))
                return pass;
            double shared_s = MIN(start_s + own->facts.duration_s, other->start_s + other->facts.duration_s) -
                              MAX(start_s, other->start_s);
            taken_s[pass] += shared_s > THRONG_JOIN_S ? shared_s : 0;
        }
    }
    return taken_s[0] > taken_s[1] + own->facts.duration_s / 4;
}

static void settle_by_order(GArray *unsettled, const GPtrArray *recordings, GPtrArray *notes) {
    g_array_sort(unsettled, by_likely_order);
    for (guint i = 0; i < unsettled->len; i++) {
        const Ambiguous *ambiguous = &g_array_index(unsettled, Ambiguous, i);
        choose_pass(ambiguous, free_pass(ambiguous, recordings), PASS_ASSUMED);
    }
    if (unsettled->len)
        g_ptr_array_add(notes, g_strdup_printf("The clocks went back, and for %s, such as %s, nothing shows which of "
                                               "the two hours is meant. The first was assumed unless another file "
                                               "fills it, so their counts may stand an hour out. A list with "
                                               "offsets, as 02:15+01:00, settles it.",
                                               throng_words_counted((int)unsettled->len, "file", "files").text,
                                               g_array_index(unsettled, Ambiguous, 0).recording->shown));
}

static void settle_stamp(ThrongRecording *recording, GTimeZone *zone, GArray *unsettled) {
    Ambiguous ambiguous = {recording, {0}};
    int count = throng_stamp_instants(&recording->stamp, zone, ambiguous.passes_s);
    if (!count)
        throng_recording_refuse(recording,
                                "its time, %02d:%02d, was skipped when the clocks of %s went forward; if the "
                                "recorder keeps one time all year, give that as --time-zone, such as +01:00",
                                (int)recording->stamp.second / 3600, (int)recording->stamp.second / 60 % 60,
                                g_time_zone_get_identifier(zone));
    else if (count == 1)
        recording->start_s = ambiguous.passes_s[0];
    else if (!recording->problem && !settle_by_other_clocks(&ambiguous))
        g_array_append_val(unsettled, ambiguous);
}

static void note_containers(const GPtrArray *recordings, GPtrArray *notes) {
    int relied_on = 0, at_odds = 0;
    const ThrongRecording *example = NULL;
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        double apart_s = fabs(recording->facts.created_s - recording->start_s), zones = round(apart_s / 3600);
        relied_on += recording->time_source == BY_CONTAINER;
        if (zones >= 1 && zones <= 14 && fabs(apart_s - 3600 * zones) < 2 && !at_odds++)
            example = recording;
    }
    if (relied_on)
        g_ptr_array_add(notes,
                        g_strdup_printf("The time of %s is the creation time in the container, read as UTC. Some "
                                        "recorders write local time there, or the time of the export: check one "
                                        "against the clock in its picture.",
                                        throng_words_counted(relied_on, "file", "files").text));
    if (example)
        g_ptr_array_add(notes, g_strdup_printf("In %s, such as %s, the container's time is whole hours from the one "
                                               "that was taken. Check the time zone.",
                                               throng_words_counted(at_odds, "file", "files").text, example->shown));
}

void throng_clock_settle(GPtrArray *recordings, GTimeZone *zone, GPtrArray *notes) {
    g_autoptr(GArray) unsettled = g_array_new(FALSE, FALSE, sizeof(Ambiguous));
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        if (recording->time_source) {
            settle_stamp(recording, recording->zone ? recording->zone : zone, unsettled);
        } else if (!isnan(recording->facts.created_s)) {
            recording->start_s = recording->facts.created_s;
            recording->time_source = BY_CONTAINER;
        }
    }
    settle_by_order(unsettled, recordings, notes);
    note_containers(recordings, notes);
}
