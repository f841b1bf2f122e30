/* Encounters: the pairs of people who spend time near each other at a like velocity, and what they did meanwhile.
 * Only neighbours are compared, so the cost grows with the rows, not with the square of the people. */
#pragma once

#include "core/tracks.h"

typedef struct {
    int first, second;    /* indices of tracks, the lower first */
    float shared_s;       /* the time that both were there, but for that in a packed crowd */
    float together_share; /* of that time */
    float overlap;        /* the time together, over the time that either was there */
    float source_gap;     /* between where and when they came, in metres and seconds added */
    float sink_gap;       /* and where and when they went */
    /* Means over the time together. */
    float spacing_m;      /* harmonic, as companions part for a while and strangers do not close up */
    float lead_m;         /* how far one is ahead of the other */
    float slip_m_s;       /* the difference of their velocities */
    float standing_share; /* of the time */
    float company;        /* how many others around them keep the same pace */
    float lane;           /* how many do so further ahead or behind, beyond the reach of a party */
} ThrongEncounter;

/* Frames between two looks at a track. */
int throng_encounter_step(double fps);
/* The velocity by which people are compared, without the sway of a stride. 0 for a track of one sample. */
ThrongPoint throng_encounter_velocity(const ThrongTrack *track, int frame, double fps);
/* 0 for someone who stands, 1 for someone whose heading is clear. */
double throng_encounter_walking(ThrongPoint velocity);

/* An array of ThrongEncounter. People further apart than `reach_m` are not together. For each track, `free_s` gets the
 * time that it spent outside packed crowds. */
GArray *throng_encounters_find(const ThrongTracks *trajectories, double reach_m, float *free_s);
