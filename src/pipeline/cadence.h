/* Which frames show something new. Footage whose rate was raised repeats each picture for a few frames, and a recorder
 * that has lost its camera repeats the last one for good.
 *
 * People come to rest gradually. So a frame is a repeat if nothing changes in it right after much has been changing;
 * a still scene is none. */
#pragma once

#include "core/image.h"

enum {
    THRONG_LONGEST_REPEAT = 128 /* frames */
};

typedef enum {
    THRONG_FRAME_NEW,
    THRONG_FRAME_REPEATED,
    THRONG_FRAME_FROZEN, /* repeated for longer than any frame rate explains */
} ThrongNovelty;

/* Start from zero. */
typedef struct {
    ThrongImagePlane rows; /* of the last new picture */
    double new_s, offered_s;
    int changes[3], change_count; /* of the last new pictures that changed at all */
    double changed_s;
    int lengths[THRONG_LONGEST_REPEAT + 1]; /* how many moving pictures lasted for each number of frames */
} ThrongCadence;

/* Frames come in order. Where some are left out, it starts anew. */
ThrongNovelty throng_cadence_push(ThrongCadence *cadence, const ThrongImagePlane *luma, double time_s, double frame_s);
/* Whether the last frame was. */
bool throng_cadence_is_frozen(const ThrongCadence *cadence);
/* For how many frames a picture lasts on average: 1 if the footage has no habit of repeating, or has not shown it. */
double throng_cadence_length(const ThrongCadence *cadence);
/* Whether enough has moved to be sure that there is no such habit. */
bool throng_cadence_is_plain(const ThrongCadence *cadence);
/* Goes on from `before`, whose 0 s was `earlier_s` earlier, and which then starts anew. */
void throng_cadence_hand_over(ThrongCadence *cadence, ThrongCadence *before, double earlier_s);
void throng_cadence_clear(ThrongCadence *cadence);
