/* Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011), made to work at doors.
 *
 * Each step, each person takes the velocity nearest to their wish that lies in a set of half-planes: one for each wall
 * nearby, one for each neighbour (who does half of the avoiding), one for each neighbour ahead (the time gap), and one
 * that rules out walking backwards. Their wish is turned towards the lane that they have chosen (anticipation.h). */
#pragma once

#include "core/settings.h"

typedef struct {
    double radius_m, time_gap_s, horizon_s, reaction_s, sway, sidestep, yielding, wall_m, long_wall_m;
    double look_ahead_m, following, passing, stride_m;
    bool no_backwards, squeezing, edging;
    double patience_s;
} ThrongOrcaSettings;

extern const ThrongSetting throng_orca_settings[];
