/* Live measures tell how things stand while a stream is still running: count, density, flows and alerts. It reads the
 * same slices of the field as the run's measures do later, but without hindsight and without tracks. It outlasts the
 * streams of its camera, so that an alert goes on from one into the next. Its times are on the camera's clock. */
#pragma once

#include "pipeline/stage.h"

typedef struct {
    double people, density;
} ThrongLiveZone;

typedef struct {
    double people[2], per_minute[2]; /* backward and forward: since the watch began, and over the last minute */
} ThrongLiveLine;

/* Whatever is unknown is NaN. */
typedef struct {
    double time_s; /* of the last packet */
    bool is_observed;
    bool is_in_gap;
    double covered;  /* the share of the picture that is foreground */
    bool has_moved;  /* the camera has turned away, or is blocked */
    double shake_px; /* how far the picture has slipped */
    ThrongCountEstimate count;
    double density; /* at the densest spot */
    double speed_m_s;
    ThrongSegmentation flows;
    ThrongLiveZone *zones; /* as in the stream's site, like the lines */
    ThrongLiveLine *lines;
    GArray *alerts; /* of ThrongAlert: those that are open */
    int version;    /* rises whenever there is something new to show */
} ThrongLiveFigures;

/* Called as soon as an alert is raised, and again when it is over. */
typedef void ThrongAlertHandler(const ThrongAlert *alert, bool is_over, void *user);

ThrongLiveMeasures *throng_live_measures_new(ThrongAlertSettings settings, ThrongAlertHandler *alarm, void *user);
const ThrongLiveFigures *throng_live_measures_now(const ThrongLiveMeasures *live);
/* Nothing is observed until further notice: open alerts are cut short. */
void throng_live_measures_interrupt(ThrongLiveMeasures *live);
void throng_live_measures_free(ThrongLiveMeasures *live);

/* For the stream and its stages. A stream begins, whose 0 s is `origin_s`; the site lasts until the next does. */
void throng_live_measures_begin(ThrongLiveMeasures *live, const ThrongSite *site, double origin_s);
/* The field has a new slice. */
void throng_live_measures_slice(ThrongLiveMeasures *live, const ThrongField *field);
void throng_live_measures_segments(ThrongLiveMeasures *live, const ThrongSegmentation *segmentation);
/* The packet's people are multiplied by `factor`. */
void throng_live_measures_count(ThrongLiveMeasures *live, const ThrongPacket *packet, double factor);
