#include "batch/summary/series.h"

enum {
    HOUR_S = 3600
};

/* The rate of a shorter look says too little about its hour. */
static const double TELLING_SHARE = 0.2;

const char *throng_way_name(ThrongWay way) {
    static const char *const names[] = {"backward", "forward", "both"};
    return names[way];
}

static void add(ThrongTallyCell *sum, ThrongTallyCell cell, int sign) {
    sum->people[0] += sign * cell.people[0];
    sum->people[1] += sign * cell.people[1];
    sum->observed_s += sign * cell.observed_s;
}

ThrongTallyCell throng_series_sum(const ThrongTallyCell *cells, int first, int after) {
    ThrongTallyCell sum = {0};
    for (int i = first; i < after; i++)
        add(&sum, cells[i], 1);
    return sum;
}

static int people_of(ThrongTallyCell sum, ThrongWay way) {
    return way == THRONG_BOTH_WAYS ? sum.people[0] + sum.people[1] : sum.people[way];
}

double throng_series_people(ThrongTallyCell sum, ThrongWay way) {
    return sum.observed_s > 0 || people_of(sum, THRONG_BOTH_WAYS) ? (double)people_of(sum, way) : NAN;
}

double throng_series_share(ThrongTallyCell sum, double length_s) {
    double least = isnan(throng_series_people(sum, THRONG_BOTH_WAYS)) ? 0 : 1;
    return length_s > 0 ? CLAMP(round(1e4 * sum.observed_s / length_s), least, 1e4) / 1e4 : NAN;
}

typedef struct {
    double start_s, share;
    int people;
    ThrongTallyCell sum;
} Hour;

/* One for each cell that has anything in it. */
static GArray *list_hours(const ThrongCalendar *calendar, const ThrongTallyCell *cells, ThrongWay way, int first,
                          int after) {
    GArray *hours = g_array_new(FALSE, FALSE, sizeof(Hour));
    double limit_s = after < (int)calendar->starts_s->len ? throng_calendar_start(calendar, after) : INFINITY;
    ThrongTallyCell sum = {0};
    for (int i = first, next = first; i < after; add(&sum, cells[i++], -1)) {
        double start_s = fmin(throng_calendar_start(calendar, i), limit_s - HOUR_S);
        while (next < after && throng_calendar_start(calendar, next) < start_s + HOUR_S)
            add(&sum, cells[next++], 1);
        Hour hour = {start_s, throng_series_share(sum, HOUR_S), people_of(sum, way), sum};
        if (!isnan(throng_series_people(cells[i], way)))
            g_array_append_val(hours, hour);
    }
    return hours;
}

static json_t *describe(const ThrongCalendar *calendar, const Hour *hour) {
    return json_pack("{so so si si si sf}", "start", throng_calendar_json(calendar, hour->start_s), "end",
                     throng_calendar_json(calendar, hour->start_s + HOUR_S), "people", hour->people, "forward",
                     hour->sum.people[THRONG_FORWARD], "backward", hour->sum.people[THRONG_BACKWARD], "observed_share",
                     hour->share);
}

json_t *throng_series_peak(const ThrongCalendar *calendar, const ThrongTallyCell *cells, ThrongWay way, int first,
                           int after) {
    g_autoptr(GArray) list = list_hours(calendar, cells, way, first, after);
    const Hour *hours = (const Hour *)list->data, *peak = NULL, *rival = NULL;
    for (guint i = 0; i < list->len; i++)
        if (!peak || hours[i].people > peak->people ||
            (hours[i].people == peak->people && hours[i].share > peak->share))
            peak = &hours[i];
    if (!peak || !peak->people)
        return json_null();
    for (guint i = 0; i < list->len; i++) {
        const Hour *hour = &hours[i], *best = rival ? rival : peak;
        if (hour->share >= TELLING_SHARE && fabs(hour->start_s - peak->start_s) >= HOUR_S &&
            hour->people * best->share > best->people * hour->share)
            rival = hour;
    }
    json_t *object = describe(calendar, peak);
    json_object_set_new(object, "rival", rival ? describe(calendar, rival) : json_null());
    return object;
}
