#include "fit/calibrate/effort.h"

const ThrongSetting throng_fitting_settings[] = {
    THRONG_WHOLE(ThrongFittingSettings, rounds, 10, 2, 100, "steps of the search; more take longer and settle closer"),
    THRONG_WHOLE(ThrongFittingSettings, tries, 24, 8, 400, "simulations a round, of each run; more even out chance"),
    THRONG_WHOLE(ThrongFittingSettings, seeds, 8, 1, 100, "fresh seeds over which the errors are measured"),
    {0},
};
