#include "pipeline/live_measures.h"

#include "foreground/masks.h"
#include "video/timeline.h"

struct ThrongLiveMeasures {
    ThrongLiveListener listener;
    ThrongLiveFigures now;
    ThrongLiveMeter *meter;
    double factor;   /* of the people in the field */
    double until_s;  /* the end of the last slice; NaN after a break */
    double origin_s; /* of the current stream */
    GArray *parcels;
};

void throng_live_measures_interrupt(ThrongLiveMeasures *live) {
    ThrongLiveFigures *now = &live->now;
    now->count = (ThrongCountEstimate){NAN, NAN, NAN};
    now->flows.count = 0;
    now->is_observed = false;
    now->version++;
    live->until_s = NAN;
    throng_live_meter_interrupt(live->meter);
}

void throng_live_measures_cut_short(ThrongLiveMeasures *live) {
    throng_live_measures_interrupt(live);
    throng_live_meter_cut_short(live->meter);
}

ThrongLiveMeasures *throng_live_measures_new(const ThrongSettings *settings, ThrongLiveListener listener) {
    ThrongLiveMeter *meter = throng_live_meter_new(settings->measures, settings->alerts, listener.alert, listener.user);
    ThrongLiveMeasures *live = g_new(ThrongLiveMeasures, 1);
    *live = (ThrongLiveMeasures){
        .listener = listener,
        .now.readings = throng_live_meter_readings(meter),
        .meter = meter,
        .factor = 1,
        .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
    };
    throng_live_measures_interrupt(live);
    return live;
}

const ThrongLiveFigures *throng_live_measures_now(const ThrongLiveMeasures *live) {
    return &live->now;
}

void throng_live_measures_begin(ThrongLiveMeasures *live, const ThrongSite *site, double origin_s) {
    live->origin_s = origin_s;
    throng_live_meter_begin(live->meter, site);
}

/* A slice that is empty only because frames were dropped breaks nothing: the next one stands for it too. */
void throng_live_measures_slice(ThrongLiveMeasures *live, const ThrongField *field) {
    int slice = throng_field_slices(field) - 1;
    if (!throng_field_parcels(field, slice, live->parcels) || !throng_field_check(field, &(ThrongError){0}))
        return;
    double end_s = live->origin_s + throng_field_time(field, slice) + field->slice_s / 2;
    bool follows = end_s - live->until_s < field->slice_s + throng_leap_s(field->slice_s);
    ThrongPeriod period = {follows ? live->until_s : end_s - field->slice_s, end_s};
    if (period.end_s <= period.start_s)
        return;
    live->until_s = end_s;
    float factor = (float)live->factor;
    for (guint i = 0; i < live->parcels->len; i++)
        g_array_index(live->parcels, ThrongParcel, i).people *= factor;
    throng_live_meter_push(live->meter, field, period, live->parcels);
    live->listener.slice(field, period, live->parcels, live->listener.user);
    live->now.version++;
}

void throng_live_measures_segments(ThrongLiveMeasures *live, const ThrongSegmentation *segmentation) {
    ThrongSegmentation *flows = &live->now.flows;
    *flows = *segmentation;
    for (int i = 0; i < flows->count; i++)
        flows->segments[i].people *= (float)live->factor;
}

void throng_live_measures_count(ThrongLiveMeasures *live, const ThrongPacket *packet, double factor) {
    ThrongLiveFigures *now = &live->now;
    now->time_s = live->origin_s + packet->time_s;
    now->covered = throng_mask_share(&packet->mask);
    now->is_in_gap = packet->after_gap;
    now->has_moved = packet->has_moved;
    now->shake_px = throng_length(packet->shake);
    live->factor = factor;
    live->listener.packet(packet, live->listener.user);
    if (packet->unobserved) {
        throng_live_measures_interrupt(live);
        return;
    }
    now->version += !now->is_observed;
    now->is_observed = true;
    now->count =
        (ThrongCountEstimate){factor * packet->count.count, factor * packet->count.low, factor * packet->count.high};
}

void throng_live_measures_free(ThrongLiveMeasures *live) {
    if (!live)
        return;
    throng_live_meter_free(live->meter);
    g_array_unref(live->parcels);
    g_free(live);
}
