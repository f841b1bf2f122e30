/* Dates with a time of day, as people and recorders spell them, and the instants that they stand for. */
#pragma once

#include "core/error.h"
#include "formats/times/iso_time.h"

typedef enum {
    THRONG_ORDER_UNKNOWN,
    THRONG_DAY_FIRST,
    THRONG_MONTH_FIRST,
} ThrongDateOrder;

typedef struct {
    int year, month, day;
    double second;        /* of the day */
    bool needs_order;     /* as in 01/05/2026: `day` holds the first number and `month` the second */
    ThrongDateOrder hint; /* the order that such a date itself shows */
    bool has_offset;
    int offset_s;     /* ahead of UTC */
    int first, after; /* where it stands in the text */
} ThrongStamp;

/* Reads a text that is one stamp and nothing else. Returns NULL, or the cause of the refusal with its remedy. */
const char *throng_stamp_read(const char *text, ThrongStamp *stamp);
/* Finds the first stamp in a file's name. */
bool throng_stamp_find(const char *name, ThrongStamp *stamp);
/* Settles which number is the day. False if that leaves no date, or if it matters and `order` is unknown. */
bool throng_stamp_order(ThrongStamp *stamp, ThrongDateOrder order);
/* How many instants it may be: none in an hour that the clocks skipped, and two, the earlier first, in one that they
 * repeated. */
int throng_stamp_instants(const ThrongStamp *stamp, GTimeZone *zone, double instants_s[2]);

/* A name such as Europe/Berlin, or an offset such as +01:00 or UTC+1. NULL if it is neither. */
GTimeZone *throng_zone_named(const char *name);
