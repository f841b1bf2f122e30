#include "groups/groups.h"

#include "groups/association.h"
#include "groups/description.h"
#include "groups/encounters.h"
#include "groups/evidence.h"

/* The doubtful are those whose company changes when the evidence is weighed this much more strictly or leniently. */
static const double DOUBT = 0.2;
/* Nothing can be told of someone who was seen for less than this outside a packed crowd. */
static const double LEAST_TELLING_S = 3;

const ThrongSetting throng_group_settings[] = {
    THRONG_NUMBER(ThrongGroupSettings, reach_m, 2.5, 0.5, 10,
                  "Distance within which two people can be together. Larger values forgive more straying."),
    THRONG_NUMBER(ThrongGroupSettings, spacing_m, 1.7, 0.3, 10,
                  "Spacing that by itself makes two people strangers, where couples usually keep 0.75 m."),
    THRONG_NUMBER(ThrongGroupSettings, following_m, 4, 0.1, 1000,
                  "How far one may walk behind another, divided by the other people in their lane. Smaller values "
                  "find fewer groups in file."),
    THRONG_NUMBER(ThrongGroupSettings, ends_m, 10, 0.5, 1000,
                  "Distance at which two sources, or two sinks, are unrelated. A second of delay counts as a metre."),
    THRONG_NUMBER(ThrongGroupSettings, odds, 0.05, 0.01, 1000,
                  "Odds that two people or parties are together, from which they can be joined. Larger values give "
                  "fewer and surer groups."),
    THRONG_NUMBER(ThrongGroupSettings, divergence, 0.5, 0, 10,
                  "Kullback-Leibler divergence above which a couple is pruned. Larger values give larger groups, and "
                  "join neighbours in a crowd."),
    {0},
};

ThrongGroupSettings throng_group_defaults(void) {
    ThrongGroupSettings settings;
    throng_settings_reset(throng_group_settings, &settings);
    return settings;
}

ThrongGroups throng_groups_gather(const ThrongTracks *trajectories, const int *parties) {
    int people = throng_tracks_count(trajectories);
    g_autofree int *sizes = g_new0(int, people);
    g_autofree int *places = g_new(int, people);
    ThrongGroups groups = {0};
    for (int i = 0; i < people; i++)
        groups.count += ++sizes[parties[i]] == 2;
    groups.groups = g_new0(ThrongGroup, groups.count);
    for (int i = 0, next = 0; i < people; i++) {
        if (sizes[parties[i]] < 2)
            continue;
        if (parties[i] == i) {
            places[i] = next++;
            groups.groups[places[i]].members = g_new(int, sizes[i]);
        }
        ThrongGroup *group = &groups.groups[places[parties[i]]];
        group->members[group->size++] = throng_tracks_peek(trajectories, i).id;
    }
    for (int i = 0; i < groups.count; i++)
        throng_group_describe(&groups.groups[i], trajectories);
    return groups;
}

static int *find_parties(const GArray *encounters, int people, ThrongGroupSettings settings, double leniency) {
    g_autoptr(GArray) links = throng_evidence_links(encounters, settings, leniency);
    return throng_associate(links, people, settings.odds, settings.divergence);
}

/* For each person, whether anyone else is in their party. */
static bool *in_company(const int *parties, int people) {
    bool *grouped = g_new0(bool, people);
    for (int i = 0; i < people; i++)
        if (parties[i] != i)
            grouped[i] = grouped[parties[i]] = true;
    return grouped;
}

ThrongGroups throng_groups_find(const ThrongTracks *trajectories, ThrongGroupSettings settings) {
    int people = throng_tracks_count(trajectories);
    if (people < 2)
        return (ThrongGroups){0};
    g_autofree float *free_s = g_new(float, people);
    g_autoptr(GArray) encounters = throng_encounters_find(trajectories, settings.reach_m, free_s);
    g_autofree int *parties = find_parties(encounters, people, settings, 0);
    g_autofree int *strict = find_parties(encounters, people, settings, -DOUBT);
    g_autofree int *lenient = find_parties(encounters, people, settings, DOUBT);
    g_autofree bool *grouped = in_company(parties, people);
    g_autofree bool *surely = in_company(strict, people);
    g_autofree bool *possibly = in_company(lenient, people);
    ThrongGroups groups = throng_groups_gather(trajectories, parties);
    for (int i = 0; i < people; i++) {
        groups.maybe_alone += grouped[i] && !surely[i];
        groups.maybe_grouped += !grouped[i] && (possibly[i] || free_s[i] < LEAST_TELLING_S);
    }
    return groups;
}

void throng_groups_clear(ThrongGroups *groups) {
    for (int i = 0; i < groups->count; i++) {
        g_free(groups->groups[i].members);
        throng_points_clear(&groups->groups[i].path);
    }
    g_free(groups->groups);
    *groups = (ThrongGroups){0};
}
