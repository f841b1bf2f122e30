/* The speed that the people of a flow would choose, from how they slow down where it is denser.
 *
 * Weidmann's curve gives the share of their free speed that people keep at each density. Where a flow is as dense all
 * along, that is all there is to go by. Where it has thin and thick sections, they show how much of that slowing this
 * crowd really has, and the free speed is the fitted line's value at no density. */
#pragma once

#include "core/scenario.h"

enum {
    THRONG_SECTIONS = 12
};

/* Sums over the people of one section of a flow's length. Start from zero. */
typedef struct {
    double people, density, speed;
} ThrongSection;

/* `seen_m_s` is the flow's mean speed. No one is taken to want much more than an ordinary walk, unless they are seen
 * to. */
double throng_free_speed(const ThrongSection sections[THRONG_SECTIONS], double seen_m_s);
/* A crowd can be too quick for its density for any walking speed to explain. Its people then keep less distance than
 * usual, and the scenario is given the settings that let them, with a note. */
void throng_close_ranks(ThrongScenario *scenario, const ThrongSection sections[THRONG_SECTIONS], double seen_m_s);
