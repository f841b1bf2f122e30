/* How hard a calibration searches. */
#pragma once

#include "core/settings.h"

typedef struct {
    int rounds, tries, seeds;
} ThrongFittingSettings;

extern const ThrongSetting throng_fitting_settings[];
