/* A passage: one person's way through a window. Times are from the window's start. */
#pragma once

#include "fit/validate/excerpt.h"

typedef struct {
    ThrongPoint from, to;
    double start_s, end_s; /* the start is no earlier than the alarm; the end may lie past the window's */
    bool begins;           /* they came after the start, or after the alarm */
    bool finished;         /* they left; otherwise the run ended with them still there */
    const char *exit;      /* the name of the one that the simulator says they took, or NULL */
} ThrongPassage;

/* Of everyone who is in the window at some time of its period, each followed to the end of their track. Those who
 * finished come first, in the order of leaving; then the others, the longest there first. Empty unless the window is
 * by tracks. */
GArray *throng_passages_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPeopleChoice people);
/* Whether they left before the window's period ended. */
bool throng_passage_is_within(const ThrongPassage *passage, const ThrongWindow *window);
