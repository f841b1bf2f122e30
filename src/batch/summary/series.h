/* People over a line, or over all of a site's lines, in the cells of the calendar; and their peak hour. */
#pragma once

#include "batch/summary/calendar.h"

/* With less of it observed, a period's count is only a lower bound. */
#define THRONG_COMPLETE_SHARE 0.999

typedef struct {
    int people[2]; /* backward and forward */
    double observed_s;
} ThrongTallyCell;

typedef enum {
    THRONG_BACKWARD,
    THRONG_FORWARD,
    THRONG_BOTH_WAYS,
} ThrongWay;

const char *throng_way_name(ThrongWay way);
/* The sum of the cells from `first` until before `after`. */
ThrongTallyCell throng_series_sum(const ThrongTallyCell *cells, int first, int after);
/* NaN if nothing was observed. */
double throng_series_people(ThrongTallyCell sum, ThrongWay way);
/* The share of the time that was observed, to four decimals; never 0 if any was. NaN if there is no time. */
double throng_series_share(ThrongTallyCell sum, double length_s);

/* The hour in which most people were counted, counting only the cells from `first` until before `after`; null
 * if no one was. Nothing is scaled up for time that was not observed. If a partly observed hour elsewhere had a higher
 * rate, it is the peak's "rival". */
json_t *throng_series_peak(const ThrongCalendar *calendar, const ThrongTallyCell *cells, ThrongWay way, int first,
                           int after);
