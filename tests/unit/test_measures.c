#include "core/shape.h"
#include "measure/voronoi.h"
#include "support/check.h"
#include "support/walks.h"

#define POLYGON(...)                                                                                                   \
    (ThrongPoints) {                                                                                                   \
        (ThrongPoint[]){__VA_ARGS__}, G_N_ELEMENTS(((ThrongPoint[]){__VA_ARGS__}))                                     \
    }
#define RECTANGLE(left, low, right, high) POLYGON({left, low}, {right, low}, {right, high}, {left, high})

static void set_zones(Walks *walks, ThrongZone *zones, int count) {
    walks->site.zones = zones;
    walks->site.zone_count = count;
}

static void stand(Walks *walks, double x, double y, double seconds) {
    walk_by(walks, {0, x, y}, {seconds, x, y});
}

/* Two people/m², in a band from y = 0 to `width_m`, walk at 1 m/s from x = -10 to 10 for 30 s. */
static void add_stream(Walks *walks, double width_m) {
    for (int lane = 0; lane < 2 * width_m; lane++) {
        for (int row = -19; row < 29; row++) {
            double enters_s = row + lane % 2 * 0.5, y = 0.25 + lane * 0.5;
            double start_s = MAX(enters_s, 0), end_s = MIN(enters_s + 20, 30);
            walk_by(walks, {start_s, start_s - enters_s - 9.99, y}, {end_s, end_s - enters_s - 9.99, y});
        }
    }
}

static void assert_stream_measured(const ThrongArea *zone) {
    assert_near(zone->density_mean, 2, 0.04);
    assert_near(zone->speed_mean_m_s, 1, 0.01);
    assert_near(zone->service_shares[4], 1, 0.01);
    assert_false(zone->pressure_peak > 0.001);
}

static void an_even_stream_has_its_density_speed_level_and_dwell(void **state) {
    add_stream(*state, 8);
    set_zones(*state, &(ThrongZone){"middle", RECTANGLE(-2, 2, 2, 6)}, 1);
    const ThrongMeasures *measures = walks_measure(*state);
    assert_stream_measured(&measures->areas[1]);
    ThrongAreaSample sample = throng_measures_sample(measures, 1, 100);
    assert_near(sample.time_s, 10, 1e-9);
    assert_near(sample.voronoi_density, 2, 1e-4);
    assert_near(sample.voronoi_speed, 1, 1e-4);
    assert_near(measures->areas[1].dwell_median_s, 4, 1e-6);
    const ThrongDiagramBin *bins = &measures->areas[1].diagram[7];
    const ThrongDiagramBin *bin = bins[0].seconds > bins[1].seconds ? &bins[0] : &bins[1];
    assert_near(bin->flow_per_m_s, 2, 0.01);
    int cell = throng_grid_cell(&measures->maps.grid, (ThrongPoint){0, 4});
    assert_near(measures->maps.density[cell], 2, 0.04);
    assert_near(measures->maps.speed[cell], 1, 0.01);
}

static void the_field_gives_the_same_figures_and_dwell_by_littles_law(void **state) {
    add_stream(*state, 8);
    set_zones(*state, &(ThrongZone){"middle", RECTANGLE(-2, 2, 2, 6)}, 1);
    const ThrongMeasures *measures = walks_measure_field(*state);
    assert_stream_measured(&measures->areas[1]);
    assert_near(measures->areas[1].dwell_mean_s, 4, 0.2);
    assert_true(isnan(throng_measures_sample(measures, 1, 5).voronoi_density));
}

static void without_zones_empty_floor_does_not_thin_a_crowd(void **state) {
    add_stream(*state, 8);
    stand(*state, 60, 60, 30);
    const ThrongMeasures *measures = walks_measure(*state);
    assert_int_equal(throng_service_level(measures->areas[0].density_mean), 4);
    assert_near(measures->density_peak, 2, 0.1);
}

static void without_zones_a_lone_couple_has_the_best_level(void **state) {
    walk_by(*state, {0, 0, 0}, {10, 13, 0});
    walk_by(*state, {0, 0, 0.7}, {10, 13, 0.7});
    const ThrongArea *view = walks_measure(*state)->areas;
    assert_near(view->service_shares[0], 1, 0);
    assert_true(isnan(view->pressure_peak));
}

static void walls_do_not_thin_the_density_in_a_corridor(void **state) {
    Walks *walks = *state;
    add_stream(walks, 2);
    walks->site.walkable_wkt = "POLYGON ((-10 0, 10.1 0, 10.1 2, -10 2, -10 0))";
    assert_near(walks_measure(walks)->areas[0].density_mean, 2, 0.06);
}

static void someone_on_a_shared_edge_is_in_one_zone(void **state) {
    stand(*state, 2, 1, 1);
    stand(*state, 2, 2, 1);
    ThrongZone zones[] = {{"a", RECTANGLE(0, 0, 2, 2)},
                          {"b", RECTANGLE(2, 0, 4, 2)},
                          {"c", RECTANGLE(0, 2, 2, 4)},
                          {"d", RECTANGLE(4, 4, 2, 2)}};
    set_zones(*state, zones, 4);
    const ThrongArea *areas = walks_measure(*state)->areas;
    assert_near(areas[1].people_mean + areas[2].people_mean + areas[3].people_mean + areas[4].people_mean, 2, 0);
    assert_near(areas[1].visits + areas[2].visits + areas[3].visits + areas[4].visits, 2, 0);
}

static void jitter_on_the_edge_is_one_visit_and_a_return_is_another(void **state) {
    Walks *walks = *state;
    walks->jitter_m = 0.1;
    walk_by(walks, {0, -2, 1}, {2, 0, 1}, {12, 0, 1}, {14, -2, 1}, {17, 1, 1}, {20, 1, 1});
    set_zones(walks, &(ThrongZone){"stall", RECTANGLE(0, 0, 2, 2)}, 1);
    const ThrongArea *zone = &walks_measure(walks)->areas[1];
    assert_near(zone->visits, 2, 0);
    assert_near(zone->whole_visits, 1, 0);
    assert_near(zone->dwell_longest_s, 10, 0.6);
}

static void speed_holds_to_the_ends_of_a_track(void **state) {
    walk_by(*state, {0, 0.2, 1}, {2, 2.8, 1});
    set_zones(*state, &(ThrongZone){"all", RECTANGLE(0, 0, 3, 2)}, 1);
    const ThrongMeasures *measures = walks_measure(*state);
    for (int i = 0; i <= 20; i++)
        assert_near(throng_measures_sample(measures, 1, i).speed, 1.3, 1e-5);
}

static ThrongPoint swaying_east(double time_s, const double *speed) {
    return (ThrongPoint){0.2 + *speed * time_s, 1 + 0.04 * sin(2 * G_PI * time_s / 0.8)};
}

/* From one frame to the next, this sway would add 3 % at the ends. */
static void sway_does_not_show_in_the_speed_at_the_ends_of_a_track(void **state) {
    walk(*state, 0, 2, swaying_east, (double[]){1.3});
    set_zones(*state, &(ThrongZone){"all", RECTANGLE(0, 0, 3, 2)}, 1);
    const ThrongMeasures *measures = walks_measure(*state);
    for (int i = 0; i <= 20; i++)
        assert_near(throng_measures_sample(measures, 1, i).speed, 1.3, 0.005);
}

static void unobserved_time_is_unknown_and_stays_out_of_the_means(void **state) {
    add_stream(*state, 8);
    set_zones(*state, &(ThrongZone){"middle", RECTANGLE(-2, 2, 2, 6)}, 1);
    walks_blind(*state, 10, 20);
    const ThrongMeasures *measures = walks_measure(*state);
    assert_true(isnan(throng_measures_sample(measures, 1, 150).people));
    assert_true(isnan(throng_measures_sample(measures, 0, 30).density));
    assert_stream_measured(&measures->areas[1]);
    assert_near(measures->maps.density[throng_grid_cell(&measures->maps.grid, (ThrongPoint){0, 4})], 2, 0.04);
}

static void a_zone_is_measured_over_its_part_in_view_or_not_at_all(void **state) {
    add_stream(*state, 8);
    ThrongZone zones[] = {{"half", RECTANGLE(-14, 2, -6, 6)}, {"beyond", RECTANGLE(20, 2, 24, 6)}};
    set_zones(*state, zones, 2);
    walks_view_up_to(*state, 10);
    const ThrongArea *areas = walks_measure(*state)->areas;
    assert_near(areas[1].density_mean, 2, 0.05);
    assert_true(isnan(areas[2].density_mean) && isnan(areas[2].visits));
    assert_contains(walks_warnings(*state), "Only 50 % of zone \"half\" is in view");
    assert_contains(walks_warnings(*state), "zone \"beyond\" is in view, so it is not measured");
}

static void a_position_off_the_walkable_area_is_named_with_its_time_and_distance(void **state) {
    Walks *walks = *state;
    stand(walks, 1, 1, 6);
    walk_by(walks, {0, 3, 1}, {3, 3, 2.8}, {6, 3, 1});
    walks->site.walkable_wkt = "POLYGON ((0 0, 4 0, 4 2, 0 2, 0 0))";
    set_zones(walks, &(ThrongZone){"all", RECTANGLE(0, 0, 4, 2)}, 1);
    const ThrongMeasures *measures = walks_measure(walks);
    assert_contains(walks_warnings(walks), "id 2 at 3 s, by 80 cm");
    assert_near(throng_measures_sample(measures, 1, 20).voronoi_density, 2 / 8.0, 1e-6);
}

static void a_voronoi_cell_stops_at_a_wall(void **state) {
    Walks *walks = *state;
    stand(walks, 1, 1, 1);
    stand(walks, 5, 3, 1);
    walks->site.walkable_wkt = "POLYGON ((0 0, 6 0, 6 4, 0 4, 0 2.1, 5 2.1, 5 2, 0 2, 0 0))";
    set_zones(walks, &(ThrongZone){"behind", RECTANGLE(0, 2.5, 1, 3.5)}, 1);
    assert_near(throng_measures_sample(walks_measure(walks), 1, 0).voronoi_density, 0, 1e-9);
}

static void people_on_one_spot_share_a_cell(void **state) {
    Walks *walks = *state;
    for (int i = 0; i < 3; i++)
        stand(walks, 1, 1, 1);
    walks->site.walkable_wkt = "POLYGON ((0 0, 4 0, 4 2, 0 2, 0 0))";
    set_zones(walks, &(ThrongZone){"left", RECTANGLE(0, 0, 2, 2)}, 1);
    assert_near(throng_measures_sample(walks_measure(walks), 1, 0).voronoi_density, 3 / 8.0, 1e-6);
}

static double people_by_geos(const ThrongOccupant *people, int count, const char *wkt, ThrongPoints zone) {
    GEOSContextHandle_t geos = throng_geos();
    g_autofree ThrongShape **points = g_new(ThrongShape *, count);
    for (int i = 0; i < count; i++)
        points[i] = GEOSGeom_createPointFromXY_r(geos, people[i].at.x, people[i].at.y);
    g_autoptr(ThrongShape) sites = GEOSGeom_createCollection_r(geos, GEOS_MULTIPOINT, points, count);
    g_autoptr(ThrongShape) floor = throng_shape_read(wkt);
    g_autoptr(ThrongShape) area = throng_shape_polygon(zone);
    g_autoptr(ThrongShape) cells = GEOSVoronoiDiagram_r(geos, sites, floor, 0, 0);
    double sum = 0;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, cells); i++) {
        g_autoptr(ThrongShape) cell = GEOSIntersection_r(geos, GEOSGetGeometryN_r(geos, cells, i), floor);
        g_autoptr(ThrongShape) shared = GEOSIntersection_r(geos, cell, area);
        sum += throng_shape_area(shared) / throng_shape_area(cell);
    }
    return sum;
}

static void voronoi_density_equals_that_of_geos_in_a_concave_zone_at_any_density(void **state) {
    Walks *walks = *state;
    const char *wkt = "POLYGON ((0 0, 9 -1, 12 5, 9 10, 0 9, -1 4, 0 0))";
    g_autoptr(ThrongWalkable) floor = throng_walkable_new(wkt);
    ThrongZone zone = {"U", POLYGON({1, 1}, {1, 7}, {3, 7}, {3, 3}, {5, 3}, {5, 7}, {7, 7}, {7, 1})};
    set_zones(walks, &zone, 1);
    ThrongOccupant people[600] = {0};
    for (int count = 2; count <= 600; count += 1 + count / 2) {
        for (ThrongOccupant *person = people; person < people + count; person++) {
            person->at = (ThrongPoint){9 * g_rand_double(walks->random), 9 * g_rand_double(walks->random)};
            assert_near(throng_walkable_locate(floor, person->at, &person->triangle), 0, 0);
        }
        ThrongVoronoiShare share;
        throng_voronoi_shares(people, count, &walks->site, floor, 0, &share);
        assert_near(share.people, people_by_geos(people, count, wkt, zone.polygon), 1e-6);
    }
}

static void a_lattice_in_survey_coordinates_has_its_exact_voronoi_density(void **state) {
    Walks *walks = *state;
    const ThrongPoint origin = {345678, 5678901};
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10; column++)
            stand(walks, origin.x + 0.3 + 0.6 * column, origin.y + 0.3 + 0.6 * row, 0.5);
    walks->site.walkable_wkt = "POLYGON ((345678 5678901, 345684 5678901, 345684 5678907, 345678 5678907, "
                               "345678 5678901))";
    ThrongZone zones[] = {{"on bisectors", RECTANGLE(origin.x, origin.y, origin.x + 3, origin.y + 6)},
                          {"through people", POLYGON(origin, {origin.x + 6, origin.y}, {origin.x + 6, origin.y + 6})}};
    set_zones(walks, zones, 2);
    const ThrongMeasures *measures = walks_measure(walks);
    for (int zone = 1; zone <= 2; zone++)
        assert_near(throng_measures_sample(measures, zone, 0).voronoi_density, 1 / 0.36, 1e-5);
}

static void the_limits_of_a_level_belong_to_it(void **state) {
    (void)state;
    const double densities[] = {0, 0.31, 0.32, 0.43, 0.72, 1.08, 2.17, 2.18, 12, NAN};
    const int levels[] = {0, 0, 1, 1, 2, 3, 4, 5, 5, -1};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        assert_int_equal(throng_service_level(densities[i]), levels[i]);
}

/* Through a corridor 20 m long, whose direction in radians is the third value. */
static ThrongPoint down_corridor(double time_s, const double *values) {
    double along = time_s - values[0], across = values[1];
    return (ThrongPoint){along * cos(values[2]) - across * sin(values[2]),
                         along * sin(values[2]) + across * cos(values[2])};
}

/* The whole view's density in the middle of a minute in which a corridor holds one person a square metre. */
static double corridor_density(Walks *walks, double width_m, double angle) {
    for (int i = 0; i < 60 * width_m; i++)
        walk(walks, i / width_m, i / width_m + 20, down_corridor,
             (double[]){i / width_m, 0.25 + (width_m - 0.5) * fmod(0.618034 * i, 1), angle});
    const ThrongMeasures *measures = walks_measure(walks);
    return throng_measures_sample(measures, 0, 80).density;
}

static void a_corridor_without_a_walkable_area_has_its_density(void **state) {
    assert_near(corridor_density(*state, 2, 0), 1, 0.1);
}

static void so_has_a_slanted_one(void **state) {
    assert_near(corridor_density(*state, 2, 0.6), 1, 0.12);
}

static void and_a_wide_one(void **state) {
    assert_near(corridor_density(*state, 5, 0), 1, 0.08);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WALKS(a_corridor_without_a_walkable_area_has_its_density),
        WITH_WALKS(so_has_a_slanted_one),
        WITH_WALKS(and_a_wide_one),
        WITH_WALKS(an_even_stream_has_its_density_speed_level_and_dwell),
        WITH_WALKS(the_field_gives_the_same_figures_and_dwell_by_littles_law),
        WITH_WALKS(without_zones_empty_floor_does_not_thin_a_crowd),
        WITH_WALKS(without_zones_a_lone_couple_has_the_best_level),
        WITH_WALKS(walls_do_not_thin_the_density_in_a_corridor),
        WITH_WALKS(someone_on_a_shared_edge_is_in_one_zone),
        WITH_WALKS(jitter_on_the_edge_is_one_visit_and_a_return_is_another),
        WITH_WALKS(speed_holds_to_the_ends_of_a_track),
        WITH_WALKS(sway_does_not_show_in_the_speed_at_the_ends_of_a_track),
        WITH_WALKS(unobserved_time_is_unknown_and_stays_out_of_the_means),
        WITH_WALKS(a_zone_is_measured_over_its_part_in_view_or_not_at_all),
        WITH_WALKS(a_position_off_the_walkable_area_is_named_with_its_time_and_distance),
        WITH_WALKS(a_voronoi_cell_stops_at_a_wall),
        WITH_WALKS(people_on_one_spot_share_a_cell),
        WITH_WALKS(voronoi_density_equals_that_of_geos_in_a_concave_zone_at_any_density),
        WITH_WALKS(a_lattice_in_survey_coordinates_has_its_exact_voronoi_density),
        WITH_WALKS(the_limits_of_a_level_belong_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
