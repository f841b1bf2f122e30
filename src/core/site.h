/* The place, in metres: where people can walk, and the lines and zones at which they are measured. */
#pragma once

#include "core/geometry.h"

/* Walking from its left to its right, looking from `from` towards `to`, is the forward direction. */
typedef struct {
    char *name;
    ThrongPoint from, to;
} ThrongLine;

typedef struct {
    char *name;
    ThrongPoints polygon;
} ThrongZone;

/* Owns everything that it points to. */
typedef struct {
    char *walkable_wkt; /* a valid POLYGON or MULTIPOLYGON, or NULL */
    ThrongLine *lines;
    int line_count;
    ThrongZone *zones;
    int zone_count;
    ThrongZone *exits; /* those that the user marked in a scene; a scenario has its own */
    int exit_count;
    struct ThrongLevels *levels; /* NULL, unless all of this lies on the sheet of a building (core/levels.h) */
} ThrongSite;

ThrongSite throng_site_copy(const ThrongSite *site);
/* The index of the nearest exit by which someone who was last seen there may have left; -1 if there is none. */
int throng_site_exit_near(const ThrongSite *site, ThrongPoint at);
void throng_site_clear(ThrongSite *site);
