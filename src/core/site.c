#include "core/site.h"

#include "core/levels.h"

/* People are lost from sight about this far before a door. */
static const double EXIT_REACH_M = 2;

static ThrongZone *copy_zones(const ThrongZone *zones, int count) {
    ThrongZone *copy = g_new(ThrongZone, count);
    for (int i = 0; i < count; i++)
        copy[i] =
            (ThrongZone){g_strdup(zones[i].name), throng_points_copy(zones[i].polygon.points, zones[i].polygon.count)};
    return copy;
}

ThrongSite throng_site_copy(const ThrongSite *site) {
    ThrongSite copy = *site;
    copy.walkable_wkt = g_strdup(site->walkable_wkt);
    copy.levels = throng_levels_ref(site->levels);
    copy.lines = g_new(ThrongLine, site->line_count);
    for (int i = 0; i < site->line_count; i++)
        copy.lines[i] = (ThrongLine){g_strdup(site->lines[i].name), site->lines[i].from, site->lines[i].to};
    copy.zones = copy_zones(site->zones, site->zone_count);
    copy.exits = copy_zones(site->exits, site->exit_count);
    return copy;
}

int throng_site_exit_near(const ThrongSite *site, ThrongPoint at) {
    int nearest = -1;
    double least_m = EXIT_REACH_M;
    for (int exit = 0; exit < site->exit_count; exit++) {
        ThrongPoints polygon = site->exits[exit].polygon;
        if (throng_polygon_contains(polygon, at))
            return exit;
        for (int i = 0; i < polygon.count; i++) {
            double apart_m = throng_segment_distance(polygon.points[i], polygon.points[(i + 1) % polygon.count], at);
            nearest = apart_m < least_m ? exit : nearest;
            least_m = MIN(least_m, apart_m);
        }
    }
    return nearest;
}

static void free_zones(ThrongZone *zones, int count) {
    for (int i = 0; i < count; i++) {
        g_free(zones[i].name);
        throng_points_clear(&zones[i].polygon);
    }
    g_free(zones);
}

void throng_site_clear(ThrongSite *site) {
    for (int i = 0; i < site->line_count; i++)
        g_free(site->lines[i].name);
    g_free(site->walkable_wkt);
    throng_levels_unref(site->levels);
    g_free(site->lines);
    free_zones(site->zones, site->zone_count);
    free_zones(site->exits, site->exit_count);
    *site = (ThrongSite){0};
}
