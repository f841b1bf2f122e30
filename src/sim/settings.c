#include "sim/settings.h"

static const ThrongSetting ENGINE[] = {
    THRONG_CHOICE(ThrongEngineSettings, model, "orca|floor-field", "how people get round each other"),
    THRONG_WHOLE(ThrongEngineSettings, seed, 1, 0, 2e9, "of the random numbers; the same seed gives the same run"),
    THRONG_NUMBER(ThrongEngineSettings, step_s, 0.1, 0.01, 0.2, "the time step; longer is quicker and coarser"),
    THRONG_NUMBER(
        ThrongEngineSettings, fps, 0, 0, 100,
        "positions recorded a second, to the nearest whole number of steps; 0 is 10, or fewer in large crowds"),
    THRONG_NUMBER(ThrongEngineSettings, stall_s, 30, 1, 3600,
                  "a crowd in which no one gets a metre further in this time has stalled"),
    {0},
};

static const ThrongSetting DEMAND[] = {
    THRONG_NUMBER(ThrongDemandSettings, scale, 1, 0.01, 100, "multiplies the number of people"),
    THRONG_NUMBER(ThrongDemandSettings, speed_factor, 1, 0.1, 4, "multiplies everyone's desired speed"),
    THRONG_NUMBER(ThrongDemandSettings, speed_spread, 1, 0, 4,
                  "multiplies how far drawn desired speeds lie from their mean"),
    {0},
};

static const ThrongSetting WAYS[] = {
    THRONG_NUMBER(ThrongWaySettings, clearance_m, 0.15, 0.05, 0.5,
                  "no one's middle comes nearer to a wall; a gap of less than twice this is shut"),
    THRONG_NUMBER(ThrongWaySettings, corner_m, 1.2, 0, 3,
                  "people take a corner up to this much wider, and a crowd more, where there is room; with 0, all aim "
                  "at one point"),
    THRONG_SWITCH(ThrongWaySettings, bevels, true, "chamfer jambs and corners, so that people slide off them"),
    THRONG_SWITCH(ThrongWaySettings, guidance, true,
                  "follow the flows that routes name; without, those who have an exit take the shortest way"),
    THRONG_SWITCH(ThrongWaySettings, groups, true, "members of a group wait for each other and keep together"),
    {0},
};

static const ThrongSetting LEAVING[] = {
    THRONG_WHOLE(ThrongLeavingSettings, subscribers, 0, 0, 1e6,
                 "people who choose their exit set off only while fewer than this are bound for it; 0 is no limit"),
    THRONG_SWITCH(ThrongLeavingSettings, switching, true,
                  "people who face a queue may change to a quicker exit, stair, gate or door"),
    THRONG_NUMBER(
        ThrongLeavingSettings, door_flow_per_m_s, 1.6, 0.5, 3,
        "people a second that a metre of door passes where the floor ends at it, and that people expect of any"),
    THRONG_NUMBER(ThrongLeavingSettings, committed_m, 3, 0, 1000, "no one who is this near to their exit changes"),
    THRONG_SWITCH(ThrongLeavingSettings, staggered, false, "a standing crowd sets off as the way before each clears"),
    THRONG_NUMBER(ThrongLeavingSettings, threshold, 3.5, -100, 6,
                  "the score, of at most 6, at which they set off; higher waits for a clearer way"),
    THRONG_NUMBER(ThrongLeavingSettings, longest_wait_s, 10, 0, 3600, "they set off after this, whatever the score"),
    {0},
};

#define SECTION(member, table)                                                                                         \
    { #member, table, offsetof(ThrongSimSettings, member) }

// clang-format off
static const struct {
    const char *name;
    const ThrongSetting *table;
    size_t offset;
} SECTIONS[] = {
    SECTION(simulation, ENGINE),
    SECTION(demand, DEMAND),
    SECTION(ways, WAYS),
    SECTION(leaving, LEAVING),
    SECTION(orca, throng_orca_settings),
    SECTION(floor_field, throng_floor_field_settings),
};
// clang-format on

ThrongSimSettings throng_sim_defaults(void) {
    ThrongSimSettings settings = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        throng_settings_reset(SECTIONS[i].table, (char *)&settings + SECTIONS[i].offset);
    return settings;
}

bool throng_sim_setting_at(int index, ThrongSimSetting *found) {
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        for (const ThrongSetting *setting = SECTIONS[i].table; setting->name; setting++) {
            if (index--)
                continue;
            *found = (ThrongSimSetting){.setting = setting, .section = SECTIONS[i].offset};
            g_snprintf(found->name, sizeof found->name, "%s.%s", SECTIONS[i].name, setting->name);
            return true;
        }
    }
    return false;
}

bool throng_sim_setting_named(const char *name, ThrongSimSetting *found) {
    for (int i = 0; throng_sim_setting_at(i, found); i++)
        if (!g_ascii_strcasecmp(name, found->name))
            return true;
    return false;
}

double *throng_sim_number(ThrongSimSettings *settings, const char *name) {
    ThrongSimSetting found;
    if (!throng_sim_setting_named(name, &found) || found.setting->type != THRONG_SETTING_NUMBER)
        return NULL;
    return (double *)((char *)settings + found.section + found.setting->offset);
}

bool throng_sim_set(ThrongSimSettings *settings, const char *name, const char *value, ThrongError *error) {
    ThrongSimSetting found;
    if (!throng_sim_setting_named(name, &found))
        return throng_misuse(error, "there is no setting \"%.60s\"; `throng settings` lists them", name);
    return throng_setting_parse(found.setting, (char *)settings + found.section, found.name, value, error);
}

bool throng_sim_apply(ThrongSimSettings *settings, const GPtrArray *assignments, ThrongError *error) {
    for (guint i = 0; i < assignments->len; i++) {
        g_auto(GStrv) sides = g_strsplit(assignments->pdata[i], "=", 2);
        if (!throng_sim_set(settings, sides[0], sides[1], error))
            return false;
    }
    return true;
}
