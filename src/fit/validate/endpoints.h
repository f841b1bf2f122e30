/* Endpoints: the places at which a window's tracks begin and end, with the names that users know them by. */
#pragma once

#include "fit/validate/window.h"

/* Adds the doorways round these places (of ThrongPoint) to `endpoints`. */
void throng_endpoints_find(const GArray *places, const ThrongWindow *window, GArray *endpoints);
/* Gives an exit that the reference's scene marks its name, in place of its coordinates. */
void throng_endpoints_name_exits(ThrongWindow *window);
/* Adds the exits of a simulation's scenario that the window does not have yet. */
void throng_endpoints_add_own_exits(const ThrongSubject *subject, ThrongWindow *window);
/* The index of the endpoint of that name, or of the nearest within reach. The number of endpoints stands for
 * "elsewhere". */
guint throng_endpoint_named(const GArray *endpoints, const char *name);
guint throng_endpoint_near(const GArray *endpoints, ThrongPoint at, double reach_m);
/* The name of an entry in a subject's `exits`, or in its layout's; "" if it has none. */
const char *throng_exit_name(const json_t *exit);
