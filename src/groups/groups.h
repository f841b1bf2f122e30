/* Groups: who walks or waits together. */
#pragma once

#include "core/settings.h"
#include "core/tracks.h"

typedef struct {
    double reach_m;
    double spacing_m, following_m, ends_m;
    double odds;
    double divergence;
} ThrongGroupSettings;

/* To be listed under "groups". */
extern const ThrongSetting throng_group_settings[];
ThrongGroupSettings throng_group_defaults(void);

typedef struct {
    int *members; /* ids, ascending */
    int size;
    int most_at_once;      /* less than the size where a member's track broke and went on under a new id */
    double start_s, end_s; /* from when two of them are first there until two last are */
    double speed_m_s;
    double spacing_m;      /* mean distance to the nearest other member */
    const char *formation; /* static: "abreast", "V", "in file", "cluster" or "standing" */
    ThrongPoints path;     /* of its centre, in metres, thinned */
} ThrongGroup;

/* By their lowest id. No one is in two groups, and people on their own are in none. */
typedef struct {
    ThrongGroup *groups;
    int count;
    /* How many people are in a group but may be alone, and how many are in none but may be in one. */
    int maybe_alone, maybe_grouped;
} ThrongGroups;

ThrongGroups throng_groups_find(const ThrongTracks *trajectories, ThrongGroupSettings settings);
/* Groups that are known: `parties` holds, for each track, the lowest index in its party. */
ThrongGroups throng_groups_gather(const ThrongTracks *trajectories, const int *parties);
void throng_groups_clear(ThrongGroups *groups);
