/* Episodes: the places and moments at which one condition holds, joined into alerts.
 *
 * An alert ends only once its place has been seen without the condition for a while. Time in which the place was not
 * observed, or could not be judged, does not count towards that. */
#pragma once

#include "measure/alerts.h"
#include "measure/coverage.h"
#include "measure/local.h"

/* The condition holds at one place in the current slice. */
typedef struct {
    ThrongPoint at;
    double value, threshold;
    double since_s;
} ThrongExceedance;

/* Set the first four members; the rest start at zero. */
typedef struct {
    ThrongAlertKind kind;
    double hold_s;  /* for which the condition must hold without a break */
    double quiet_s; /* for which the place must be seen without it */
    double gap_m;   /* within which an exceedance belongs to an episode */
    GArray *open;
    int raised; /* so far */
} ThrongEpisodes;

/* What a slice shows of the places at which the condition was not found. */
typedef struct {
    ThrongPeriod period;
    const ThrongGrid *grid;
    const GArray *locals; /* of ThrongLocal */
    /* Whether the condition may hold in the cell all the same, because something that it needs is unknown. */
    bool (*is_undecided)(ThrongAlertKind kind, const ThrongLocal *local, const ThrongAlertSettings *settings);
    const ThrongAlertSettings *settings;
} ThrongSliceEvidence;

void throng_episodes_add(ThrongEpisodes *episodes, ThrongExceedance exceedance, ThrongPeriod slice);
/* Ends a slice, after its exceedances. Moves the alerts that are over to `alerts`, an array of ThrongAlert. */
void throng_episodes_advance(ThrongEpisodes *episodes, const ThrongSliceEvidence *evidence, GArray *alerts);
/* People are counted by another model from `now_s` on. If that finds fewer at the place of an alert that was in force,
 * the two disagree, and the place is undecided until people are seen to walk there freely or the crowd has halved. */
void throng_episodes_change_model(ThrongEpisodes *episodes, double now_s);
/* Positions are in other coordinates from now on, so an open alert's place may be anywhere until it is found again. */
void throng_episodes_lose_places(ThrongEpisodes *episodes);
/* Nothing more will be observed. Moves the open alerts to `alerts`, as cut short. */
void throng_episodes_cut_short(ThrongEpisodes *episodes, GArray *alerts);
/* Adds to `alerts` those that are raised and not yet over. */
void throng_episodes_list_open(const ThrongEpisodes *episodes, GArray *alerts);
void throng_episodes_clear(ThrongEpisodes *episodes);
