/* Everything that can be chosen about a simulation. A name is "section.member", as in "orca.time_gap_s". The defaults
 * give way to the scenario's `settings`, and those to the user's. */
#pragma once

#include "core/settings.h"
#include "sim/floor_field/floor_field.h"
#include "sim/orca/orca.h"

typedef enum {
    THRONG_MODEL_ORCA,
    THRONG_MODEL_FLOOR_FIELD,
} ThrongModelKind;

typedef struct {
    ThrongModelKind model;
    int seed;
    double step_s, fps, stall_s;
} ThrongEngineSettings;

typedef struct {
    double scale, speed_factor, speed_spread;
} ThrongDemandSettings;

typedef struct {
    double clearance_m, corner_m;
    bool bevels, guidance, groups;
} ThrongWaySettings;

typedef struct {
    int subscribers;
    bool switching, staggered;
    double door_flow_per_m_s, committed_m, threshold, longest_wait_s;
} ThrongLeavingSettings;

/* A new member also needs a row in the list of sections in settings.c. */
typedef struct {
    ThrongEngineSettings simulation;
    ThrongDemandSettings demand;
    ThrongWaySettings ways;
    ThrongLeavingSettings leaving;
    ThrongOrcaSettings orca;
    ThrongFloorFieldSettings floor_field;
} ThrongSimSettings;

/* One setting, and where its section stands in a ThrongSimSettings. */
typedef struct {
    char name[64];
    const ThrongSetting *setting;
    size_t section;
} ThrongSimSetting;

ThrongSimSettings throng_sim_defaults(void);
/* From index 0; false past the last. */
bool throng_sim_setting_at(int index, ThrongSimSetting *found);
bool throng_sim_setting_named(const char *name, ThrongSimSetting *found);
/* The member of that name, which is a THRONG_SETTING_NUMBER; else NULL. */
double *throng_sim_number(ThrongSimSettings *settings, const char *name);
bool throng_sim_set(ThrongSimSettings *settings, const char *name, const char *value, ThrongError *error);
/* Applies a list of "name=value", such as a scenario's. */
bool throng_sim_apply(ThrongSimSettings *settings, const GPtrArray *assignments, ThrongError *error);
