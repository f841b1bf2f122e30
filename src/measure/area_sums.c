#include "measure/area_sums.h"

ThrongAreaSample throng_sample_unknown(double time_s) {
    return (ThrongAreaSample){time_s, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

void throng_area_sums_sample(ThrongAreaSums *tally, const ThrongAreaSample *sample) {
    tally->samples++;
    if (isnan(sample->density))
        return;
    if (!tally->observed++ || sample->density > tally->peak) {
        tally->peak = sample->density;
        tally->peak_time_s = sample->time_s;
    }
    tally->people += sample->people;
    tally->density += sample->density;
    tally->levels[throng_service_level(sample->density)]++;
    if (!isnan(sample->speed)) {
        tally->speed += sample->people * sample->speed;
        tally->speed_weight += sample->people;
    }
    tally->has_pressure |= !isnan(sample->pressure);
    tally->pressure = fmax(tally->pressure, sample->pressure);
}

void throng_area_sums_point(ThrongAreaSums *tally, double density, double speed, double seconds) {
    if (!(density > 0) || isnan(speed))
        return;
    ThrongBinSums *bin = &tally->bins[(int)MIN(density / THRONG_DIAGRAM_BIN_PER_M2, THRONG_DIAGRAM_BINS - 1)];
    bin->weight += seconds;
    bin->density += seconds * density;
    bin->speed += seconds * speed;
    bin->speed_square += seconds * speed * speed;
    bin->flow += seconds * density * speed;
}

static double mean(double sum, double weight) {
    return weight > 0 ? sum / weight : NAN;
}

void throng_area_sums_conclude(const ThrongAreaSums *tally, ThrongArea *area) {
    area->sample_count = tally->samples;
    area->people_mean = mean(tally->people, tally->observed);
    area->density_mean = mean(tally->density, tally->observed);
    area->speed_mean_m_s = mean(tally->speed, tally->speed_weight);
    area->density_peak = tally->observed ? tally->peak : NAN;
    area->density_peak_time_s = tally->observed ? tally->peak_time_s : NAN;
    area->pressure_peak = tally->has_pressure ? tally->pressure : NAN;
    area->visits = area->whole_visits = area->dwell_mean_s = area->dwell_median_s = area->dwell_longest_s = NAN;
    for (int level = 0; level < THRONG_SERVICE_LEVELS; level++)
        area->service_shares[level] = mean(tally->levels[level], tally->observed);
    for (int i = 0; i < THRONG_DIAGRAM_BINS; i++) {
        const ThrongBinSums *bin = &tally->bins[i];
        double speed = mean(bin->speed, bin->weight), variance = mean(bin->speed_square, bin->weight) - speed * speed;
        area->diagram[i] = (ThrongDiagramBin){bin->weight, mean(bin->density, bin->weight), speed,
                                              variance < 0 ? 0 : sqrt(variance), mean(bin->flow, bin->weight)};
    }
}
