#include "study/alignment.h"

#include "core/limits.h"
#include "run/wording.h"

static const double DAY_S = 86400;
/* A marker that is set by hand is this close to its event, and two clocks drift apart by no more than this share. */
static const double MARKER_SLACK_S = 1, MOST_DRIFT = 2e-4;

enum {
    MARKERS_SHOWN = 6
};

typedef struct {
    const double *markers_s; /* on the file's clock */
    int marker_count;
    const double *events_s; /* on the wall clock, from the first record's start; NaN for a trial without the event */
    int count;
} Marks;

/* The marker that belongs to an event, if `marker` belongs to `event`; or -1. */
static int marker_for(const Marks *marks, int other, int marker, int event) {
    double apart_s = marks->events_s[other] - marks->events_s[event], due_s = marks->markers_s[marker] + apart_s;
    int low = 0, high = marks->marker_count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (marks->markers_s[middle] + marks->markers_s[middle + 1] < 2 * due_s)
            low = middle + 1;
        else
            high = middle;
    }
    return fabs(marks->markers_s[low] - due_s) <= MARKER_SLACK_S + MOST_DRIFT * fabs(apart_s) ? low : -1;
}

/* How many events then have a marker; 0 if an earlier one has, so that each pairing is counted once. */
static int matches_of(const Marks *marks, int marker, int event) {
    int matches = 0;
    for (int other = 0; other < marks->count; other++) {
        bool matched = marker_for(marks, other, marker, event) >= 0;
        if (matched && other < event)
            return 0;
        matches += matched;
    }
    return matches;
}

/* There must be just one way to give every event a marker, or every marker an event. */
static bool pair_by_spacing(const Marks *marks, int events, int *marker, int *event) {
    int ways = 0;
    for (int e = 0; e < marks->count; e++)
        for (int m = 0; m < marks->marker_count; m++)
            if (matches_of(marks, m, e) >= MIN(events, marks->marker_count)) {
                ways++;
                *marker = m;
                *event = e;
            }
    return ways == 1;
}

static bool refuse_markers(const ThrongSensor *sensor, const Marks *marks, int events, const char *path,
                           ThrongError *error) {
    g_autoptr(GString) times = g_string_new(NULL);
    for (int i = 0; i < MIN(marks->marker_count, MARKERS_SHOWN); i++)
        g_string_append_printf(times, "%s%s", i ? ", " : " (at ", throng_words_number(marks->markers_s[i], 1).text);
    g_string_append(times, !times->len ? "" : marks->marker_count > MARKERS_SHOWN ? " s and later)" : " s)");
    return throng_fail(error, "%s: cannot pair its %s%s with \"%s\" in %s; %s", path,
                       throng_words_counted(marks->marker_count, "marker", "markers").text, times->str,
                       sensor->marker_event, throng_words_counted(events, "trial", "trials").text,
                       !events                ? "name an event that events.csv has"
                       : !marks->marker_count ? "check the marker's \"column\" and \"value\""
                                              : "give the marker's \"number\" for the first of them, or its \"value\"");
}

/* A trial without a marker of its own is placed by the wall clock. */
static bool align_by_markers(const ThrongSensor *sensor, const ThrongSignals *signals, const char *path,
                             const ThrongRecord *const *records, int count, double *offsets_s, ThrongError *error) {
    g_autoptr(GArray) markers = throng_signals_markers(signals);
    g_autofree double *events_s = g_new(double, count);
    int events = 0, event = 0, marker = sensor->marker_number - 1;
    for (int i = count - 1; i >= 0; i--) {
        const ThrongLogged *logged = throng_record_find(records[i], sensor->marker_event);
        events_s[i] = logged ? records[i]->origin_unix_s - records[0]->origin_unix_s + logged->time_s : NAN;
        events += logged != NULL;
        event = logged ? i : event;
    }
    Marks marks = {(const double *)markers->data, (int)markers->len, events_s, count};
    if (!events || marker >= marks.marker_count ||
        (marker < 0 && (marks.marker_count > THRONG_MOST_MARKERS || !pair_by_spacing(&marks, events, &marker, &event))))
        return refuse_markers(sensor, &marks, events, path, error);
    for (int i = 0; i < count; i++) {
        int own = marker_for(&marks, i, marker, event);
        double offset_s = own >= 0 ? events_s[i] - marks.markers_s[own] : events_s[event] - marks.markers_s[marker];
        offsets_s[i] = sensor->offset_s + offset_s - (records[i]->origin_unix_s - records[0]->origin_unix_s);
    }
    return true;
}

/* What the file's clock showed as the trial began. */
static double wall_clock_of(const ThrongSensorClock *clock, const ThrongRecord *record) {
    double local_s = record->origin_unix_s + record->utc_offset_s;
    if (clock->stamp == THRONG_SENSOR_TIME_OF_DAY)
        return local_s - DAY_S * round((local_s - (clock->first_s + clock->last_s) / 2) / DAY_S);
    return clock->stamp == THRONG_SENSOR_TIME_LOCAL_DATE ? local_s : record->origin_unix_s;
}

bool throng_sensor_align(const ThrongSensor *sensor, const ThrongSignals *signals, const char *path,
                         const ThrongRecord *const *records, int count, double *offsets_s, ThrongError *error) {
    if (sensor->alignment == THRONG_ALIGN_MARKER)
        return align_by_markers(sensor, signals, path, records, count, offsets_s, error);
    for (int i = 0; i < count; i++)
        offsets_s[i] = sensor->offset_s - (sensor->alignment == THRONG_ALIGN_WALL
                                               ? wall_clock_of(throng_signals_clock(signals), records[i])
                                               : records[i]->origin_unix_s - records[0]->origin_unix_s);
    return true;
}
