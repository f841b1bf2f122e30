#include "sim/floor_field/floor_field.h"

#define NUMBER(...) THRONG_NUMBER(ThrongFloorFieldSettings, __VA_ARGS__)

const ThrongSetting throng_floor_field_settings[] = {
    NUMBER(cell_m, 0.4, 0.3, 0.6, "the side of a cell, which holds one person; smaller lets a jam grow denser"),
    NUMBER(static_weight, 20, 2, 100, "the pull of the shortest way; lower makes people wander"),
    NUMBER(dynamic_weight, 8, 0, 50,
           "the pull of the trace of those who went the same way, and the push of the opposite; it makes lanes"),
    NUMBER(wall_weight, 2.5, 0, 20, "the push of walls, for each metre within two cells of one"),
    NUMBER(crowding_weight, 3, 0, 10,
           "how much longer a way seems for each person/m² around it; with 0, no one walks round a jam"),
    NUMBER(trace_life_s, 12, 0.5, 120, "the time in which a trace fades to 37 %"),
    NUMBER(trace_spread_m2_s, 0.02, 0, 0.1, "how quickly a trace diffuses; more makes wider lanes"),
    NUMBER(friction, 0.15, 0, 0.95,
           "the chance that people who want the same cell at a door all hesitate; more clogs it"),
    NUMBER(flow_per_m_s, 1.7, 0.5, 12,
           "the most people a second that a metre of door passes; it also sets the time gap behind each walker"),
    NUMBER(patience_s, 0.45, 0, 3600, "people who block each other for this long squeeze past, changing places"),
    THRONG_SWITCH(ThrongFloorFieldSettings, true_widths, true,
                  "doors and passages carry people by their width; without, by the cells that fall in them"),
    {0},
};
