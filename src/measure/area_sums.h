/* The sums behind an area's figures. Start from zero. */
#pragma once

#include "measure/measures.h"

typedef struct {
    double weight, density, speed, speed_square, flow;
} ThrongBinSums;

typedef struct {
    int samples, observed;
    double people, density;
    double speed, speed_weight;
    double peak, peak_time_s;
    double pressure;
    bool has_pressure;
    int levels[THRONG_SERVICE_LEVELS];
    ThrongBinSums bins[THRONG_DIAGRAM_BINS];
} ThrongAreaSums;

void throng_area_sums_sample(ThrongAreaSums *tally, const ThrongAreaSample *sample);
/* A point of the fundamental diagram; ignored if its density or speed is NaN. */
void throng_area_sums_point(ThrongAreaSums *tally, double density, double speed, double seconds);
/* Sets everything in the area that comes from its samples, and leaves its visits unknown. */
void throng_area_sums_conclude(const ThrongAreaSums *tally, ThrongArea *area);

ThrongAreaSample throng_sample_unknown(double time_s);
