/* A run as it shows through a window: on the window's clock and grid, and measured at the window's lines and zones. */
#pragma once

#include "fit/validate/window.h"

/* A window's period is cut into equal blocks. A set of them has a bit for each. */
enum {
    THRONG_BLOCKS = 10,
    THRONG_ALL_BLOCKS = (1 << THRONG_BLOCKS) - 1,
    THRONG_ODD_BLOCKS = 0x155,
};

typedef enum {
    THRONG_EVERYONE,
    THRONG_ODD_PEOPLE,
    THRONG_EVEN_PEOPLE,
} ThrongPeopleChoice;

/* A part of the data. Other blocks count as not observed. */
typedef struct {
    unsigned blocks;
    ThrongPeopleChoice people;
} ThrongPart;

#define THRONG_WHOLE_PART ((ThrongPart){THRONG_ALL_BLOCKS, THRONG_EVERYONE})

static inline bool throng_people_include(ThrongPeopleChoice people, int index) {
    return people == THRONG_EVERYONE || index % 2 == (people == THRONG_EVEN_PEOPLE);
}

/* Its clock is 0 at the window's start. It has a field, measures and, if the window is by tracks, trajectories.
 * Whatever the window's reference did not observe is unobserved in it too. The subject's run needs a field or
 * trajectories. */
ThrongRun *throng_excerpt_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part,
                              ThrongError *error);
