/* What a scenario looks and sounds like to someone who stands in it. None of it changes where the crowd walks. */
#pragma once

#include "core/json.h"

typedef struct {
    double x, y, z;
} ThrongPoint3;

typedef struct {
    bool given;
    ThrongPoint at;
    double heading_deg; /* anticlockwise from +x; NaN if it is not given */
    int level;          /* 0 without levels */
} ThrongStance;

typedef struct {
    ThrongPoint3 at, target;
    char colour[8]; /* "#rrggbb" */
} ThrongSpotlight;

typedef struct {
    ThrongPoint3 at;
    double heading_deg;
} ThrongExitSign;

typedef enum {
    THRONG_REACTION_NONE,
    THRONG_REACTION_APPLAUD,
    THRONG_REACTION_STARTLE,
} ThrongReaction;

/* What the script's events of this name do. The words are interned; NULL changes nothing. */
typedef struct {
    char *name;
    const char *lights, *sound;
    ThrongPoint3 at; /* of the sound; x is NaN if it has no place */
    ThrongReaction reaction;
    double duration_s; /* of the sound and the reaction; NaN if it is not given */
} ThrongCue;

/* A JPEG of the ground from above, with y up. */
typedef struct {
    char *file;            /* from the scenario's folder; NULL if there is none */
    ThrongPoint low, high; /* its bottom left and top right corners */
} ThrongFloorPicture;

/* A room without a crowd, in which to learn the controls. */
typedef struct {
    char *walkable_wkt; /* NULL if the scenario has no training scene */
    ThrongStance start;
    ThrongPoints targets;
    char *instructions;
} ThrongTraining;

/* Owns everything that it points to. All zero is no staging. Places are in the building's coordinates, not the
 * sheet's, and the height of a sign or a sound includes that of its level. */
typedef struct {
    json_t *source;  /* as it was read, to be written again */
    double height_m; /* of the ceiling; 0 is open air */
    ThrongStance start, robot;
    bool passable; /* the participant can walk through people */
    ThrongPoints stage;
    double stage_height_m;
    ThrongSpotlight *spotlights;
    ThrongExitSign *signs;
    ThrongCue *cues;
    int spotlight_count, sign_count, cue_count;
    char *instructions;
    char *talk; /* a sound file, from the scenario's folder */
    ThrongFloorPicture floor_picture;
    ThrongTraining training;
} ThrongStaging;

/* NULL if the name, which may be NULL, has none. Letter case does not matter. */
const ThrongCue *throng_staging_cue(const ThrongStaging *staging, const char *name);
void throng_staging_clear(ThrongStaging *staging);
