#include "batch/summary/calendar.h"

#include "batch/store.h"
#include "core/limits.h"
#include "formats/times/stamp.h"
#include "measure/coverage.h"

enum {
    QUARTER_S = 900, /* every zone's offset is a multiple of it */
};

/* A longer silence is more likely a recorder whose clock was reset than a gap worth a row for each bin. */
static const double LONGEST_GAP_S = 31 * 86400.0;

static int common_divisor(int one, int other) {
    while (other) {
        int rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}

static int by_start(const void *a, const void *b) {
    return (((const ThrongPeriod *)a)->start_s > ((const ThrongPeriod *)b)->start_s) -
           (((const ThrongPeriod *)a)->start_s < ((const ThrongPeriod *)b)->start_s);
}

static void find_periods(const json_t *files, ThrongCalendar *calendar) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ThrongPeriod));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        double start_s = throng_number_at(file, "start_s");
        /* A file that cannot be opened still shows that something was missed. */
        if (!isnan(start_s))
            g_array_append_vals(all, &(ThrongPeriod){start_s, start_s + fmax(throng_number_at(file, "duration_s"), 1)},
                                1);
    }
    g_array_sort(all, by_start);
    GArray *periods = calendar->periods;
    for (guint i = 0; i < all->len; i++) {
        ThrongPeriod period = g_array_index(all, ThrongPeriod, i);
        ThrongPeriod *last = periods->len ? &g_array_index(periods, ThrongPeriod, periods->len - 1) : NULL;
        if (last && period.start_s - last->end_s < LONGEST_GAP_S)
            last->end_s = MAX(last->end_s, period.end_s);
        else
            g_array_append_val(periods, period);
    }
}

bool throng_calendar_strikes(const ThrongCalendar *calendar, double instant_s, int length_s) {
    double local_s = instant_s + throng_zone_offset_s(calendar->zone, instant_s);
    double before_s = instant_s - 1 + throng_zone_offset_s(calendar->zone, instant_s - 1);
    /* Where the clocks leap over the moment, it strikes on landing. An hour that they repeat strikes again. */
    return floor(local_s / length_s) > floor(before_s / length_s) || (length_s <= 3600 && fmod(local_s, length_s) == 0);
}

static void add_cells(ThrongCalendar *calendar, ThrongPeriod period) {
    double start_s = floor(period.start_s / calendar->cell_s) * calendar->cell_s;
    while (!throng_calendar_strikes(calendar, start_s, calendar->bin_s))
        start_s -= calendar->cell_s;
    while (calendar->starts_s->len <= THRONG_MOST_BATCH_STEPS) {
        bool begins_bin = throng_calendar_strikes(calendar, start_s, calendar->bin_s);
        if (begins_bin && start_s >= period.end_s - 0.001)
            return;
        if (begins_bin)
            g_array_append_val(calendar->bins, calendar->starts_s->len);
        g_array_append_val(calendar->starts_s, start_s);
        start_s += calendar->cell_s;
    }
}

bool throng_calendar_make(const json_t *outline, ThrongCalendar *calendar, ThrongError *error) {
    int bin_s = (int)fmax(throng_number_at(outline, "bin_s"), 1);
    *calendar = (ThrongCalendar){.zone = g_time_zone_new_identifier(throng_text_at(outline, "time_zone")),
                                 .bin_s = bin_s,
                                 .cell_s = common_divisor(bin_s, QUARTER_S),
                                 .starts_s = g_array_new(FALSE, FALSE, sizeof(double)),
                                 .bins = g_array_new(FALSE, FALSE, sizeof(int)),
                                 .periods = g_array_new(FALSE, FALSE, sizeof(ThrongPeriod))};
    if (!calendar->zone)
        return throng_fail(error,
                           "this machine does not know the time zone \"%s\"; install tzdata, or give --time-zone",
                           throng_text_at(outline, "time_zone"));
    find_periods(json_object_get(outline, "files"), calendar);
    for (guint i = 0; i < calendar->periods->len; i++) {
        ThrongPeriod period = g_array_index(calendar->periods, ThrongPeriod, i);
        calendar->length_s += period.end_s - period.start_s;
        add_cells(calendar, period);
    }
    g_array_append_val(calendar->bins, calendar->starts_s->len);
    return calendar->starts_s->len <= THRONG_MOST_BATCH_STEPS ||
           throng_misuse(error,
                         "the footage spans over %d steps of %d s; give a --bin of whole minutes, or less footage",
                         THRONG_MOST_BATCH_STEPS, calendar->cell_s);
}

void throng_calendar_clear(ThrongCalendar *calendar) {
    g_clear_pointer(&calendar->zone, g_time_zone_unref);
    g_clear_pointer(&calendar->starts_s, g_array_unref);
    g_clear_pointer(&calendar->bins, g_array_unref);
    g_clear_pointer(&calendar->periods, g_array_unref);
}

int throng_calendar_cell(const ThrongCalendar *calendar, double instant_s) {
    int low = 0, high = (int)calendar->starts_s->len;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(throng_calendar_start(calendar, middle) <= instant_s ? &low : &high) = middle;
    }
    return low;
}

json_t *throng_calendar_json(const ThrongCalendar *calendar, double instant_s) {
    return isnan(instant_s) ? json_null() : json_string(throng_clock_text(calendar->zone, instant_s).text);
}
