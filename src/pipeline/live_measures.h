/* Live measures connect a running stream to the live meter of src/measure, and keep the latest count and flows. They
 * outlast the streams of their camera. Their times are on the watch's clock. */
#pragma once

#include "measure/live_meter.h"
#include "pipeline/stage.h"

/* Whatever is unknown is NaN. */
typedef struct {
    double time_s; /* of the last packet */
    bool is_observed;
    bool is_in_gap;
    double covered;  /* the share of the picture that is foreground */
    bool has_moved;  /* the camera has turned away, or is blocked */
    double shake_px; /* how far the picture has slipped */
    ThrongCountEstimate count;
    ThrongSegmentation flows;
    const ThrongLiveReadings *readings;
    int version; /* rises whenever there is something new to show */
} ThrongLiveFigures;

typedef struct {
    ThrongAlertHandler *alert;
    /* Gets each slice that was observed: its ThrongParcel, with their people as counted. */
    void (*slice)(const ThrongField *field, ThrongPeriod period, const GArray *parcels, void *user);
    /* Gets each packet, once it has its detections. */
    void (*packet)(const ThrongPacket *packet, void *user);
    void *user;
} ThrongLiveListener;

ThrongLiveMeasures *throng_live_measures_new(const ThrongSettings *settings, ThrongLiveListener listener);
const ThrongLiveFigures *throng_live_measures_now(const ThrongLiveMeasures *live);
/* Nothing is observed until further notice. Open alerts stay open. */
void throng_live_measures_interrupt(ThrongLiveMeasures *live);
/* This view will not be observed again: open alerts end as cut short. */
void throng_live_measures_cut_short(ThrongLiveMeasures *live);
void throng_live_measures_free(ThrongLiveMeasures *live);

/* For the stream and its stages. A stream begins, whose 0 s is `origin_s`; the site lasts until the next does. */
void throng_live_measures_begin(ThrongLiveMeasures *live, const ThrongSite *site, double origin_s);
/* The field has a new slice. */
void throng_live_measures_slice(ThrongLiveMeasures *live, const ThrongField *field);
void throng_live_measures_segments(ThrongLiveMeasures *live, const ThrongSegmentation *segmentation);
/* The packet's people are multiplied by `factor`. */
void throng_live_measures_count(ThrongLiveMeasures *live, const ThrongPacket *packet, double factor);
