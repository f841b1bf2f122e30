/* The floor-field cellular automaton (Burstedde, Klauck, Schadschneider and Zittartz, 2001).
 *
 * Everyone who is ready picks a free neighbouring cell, with weight exp(kS dS + kD dD + kW dW) for the changes in the
 * static, dynamic and wall fields, and all move at once. Where several pick one cell, friction may hold them all.
 * Unlike in the original, each keeps a clock: a step takes the ground that it gains divided by their own speed. */
#pragma once

#include "core/settings.h"

typedef struct {
    double cell_m;
    double static_weight, dynamic_weight, wall_weight, crowding_weight;
    double trace_life_s, trace_spread_m2_s;
    double friction;
    double flow_per_m_s;
    double patience_s;
    bool true_widths;
} ThrongFloorFieldSettings;

extern const ThrongSetting throng_floor_field_settings[];
