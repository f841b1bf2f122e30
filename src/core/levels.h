/* The levels of a building and the stairs between them, laid side by side on one flat sheet.
 *
 * Each level and each stair is a piece, which is shifted to a place of its own on the sheet, as on an architect's
 * drawing. The simulator, the measures and the pictures work in the sheet's coordinates, and so need no third
 * dimension. The first level is not shifted.
 *
 * Where a stair meets a level, each of the two pieces has an apron: a copy of the first stretch of the other. Someone
 * who steps onto an apron is carried to the same spot of the other piece. */
#pragma once

#include "core/shape.h"
#include "core/tracks.h"

#define THRONG_APRON_M 0.8

/* A track is cut wherever its person changes piece. Their k-th further part has their id plus k times this. */
enum {
    THRONG_PART_ID_STRIDE = 1000000
};

/* An end of a stair, and also the direction of someone who walks towards that end. */
typedef enum {
    THRONG_DOWN,
    THRONG_UP,
} ThrongStairWay;

typedef enum {
    THRONG_STAIR_STEPS,
    THRONG_STAIR_RAMP,
    THRONG_STAIR_ESCALATOR,
} ThrongStairType;

typedef struct {
    char *name;
    double z_m;
    char *walkable_wkt; /* in the building's coordinates */
} ThrongLevel;

/* In the building's coordinates. */
typedef struct {
    int level;
    ThrongPoint from, to;
    ThrongPoint inwards; /* of length 1: square to the edge, onto the stair */
} ThrongStairEnd;

/* One straight flight, ramp or escalator. Its lists are indexed by ThrongStairWay. */
typedef struct {
    char *name;
    ThrongStairType type;
    ThrongStairEnd ends[2];
    bool allows[2];
    double speed_m_s[2];    /* horizontal: of someone who walks at 1.34 m/s on the level, or of an escalator's steps */
    double flow_per_m_s[2]; /* the most people a second that a metre of its width carries */
} ThrongStair;

typedef struct {
    ThrongPoint offset;    /* from the building's coordinates to the sheet's */
    ThrongPoint low, high; /* the rectangle of the sheet that is kept for it */
} ThrongPiece;

/* Shared by counting references, and not changed once it is laid out. The pieces are the levels, then the stairs. */
typedef struct ThrongLevels {
    GArray *levels, *stairs, *pieces;
} ThrongLevels;

typedef struct {
    const char *name; /* of the level or stair; NULL without levels */
    ThrongPoint at;   /* in the building's coordinates */
    double z_m;       /* of the floor */
} ThrongLocation;

ThrongLevels *throng_levels_new(void);
/* Both take NULL. */
ThrongLevels *throng_levels_ref(ThrongLevels *levels);
void throng_levels_unref(ThrongLevels *levels);

/* Gives each piece its place, and returns the floor of the whole sheet; NULL if the shapes cannot be combined. */
ThrongShape *throng_levels_lay_out(ThrongLevels *levels);

static inline const ThrongLevel *throng_level_of(const ThrongLevels *levels, int index) {
    return &g_array_index(levels->levels, ThrongLevel, index);
}

static inline const ThrongStair *throng_stair_of(const ThrongLevels *levels, int index) {
    return &g_array_index(levels->stairs, ThrongStair, index);
}

static inline const ThrongPiece *throng_piece_of(const ThrongLevels *levels, int index) {
    return &g_array_index(levels->pieces, ThrongPiece, index);
}

/* The index of the stair that the piece is; negative for a level, and without levels. */
static inline int throng_piece_stair(const ThrongLevels *levels, int piece) {
    return levels ? piece - (int)levels->levels->len : -1;
}

const char *throng_piece_name(const ThrongLevels *levels, int piece);
/* The piece that holds a point of the sheet, or is nearest to it. 0 without levels. */
int throng_levels_piece_at(const ThrongLevels *levels, ThrongPoint at);
/* Where a point of the sheet is in the building. `levels` may be NULL. */
ThrongLocation throng_levels_locate(const ThrongLevels *levels, ThrongPoint at);
/* The same in words, such as `(3.00, 4.50) on "first"`. The caller frees it. */
char *throng_levels_describe(const ThrongLevels *levels, ThrongPoint at);

/* How many people the tracks are of. Their first parts are the first tracks. `levels` may be NULL, as in the next. */
int throng_levels_people(const ThrongLevels *levels, const ThrongTracks *tracks);
/* That person's parts, joined, and still on the sheet. The caller clears the result. */
ThrongTrack throng_levels_whole_track(const ThrongLevels *levels, const ThrongTracks *tracks, int person);

/* Of its narrower end. */
double throng_stair_width_m(const ThrongStair *stair);
/* Its outline, in the building's coordinates. */
void throng_stair_corners(const ThrongStair *stair, ThrongPoint corners[4]);
/* The rectangle on an end's edge, from `near_m` to `far_m` onto the stair. Negative depths lie on the level. */
void throng_stair_strip(const ThrongStairEnd *end, double near_m, double far_m, ThrongPoint corners[4]);
/* How far onto the stair a point lies that is straight before or behind the edge; NaN if it is to the side. */
double throng_stair_depth_m(const ThrongStairEnd *end, ThrongPoint at);
