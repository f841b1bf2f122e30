#include "study/sensors/sensor_units.h"

/* Skin conducts from about 0.05 to 60 microsiemens. Outside these, an electrode is off or shorted. */
static const double LEAST_MICROSIEMENS = 0.01, MOST_MICROSIEMENS = 100;
/* Of a tracker's confidence, from 0 to 1. */
static const double LEAST_CONFIDENCE = 0.6;

static bool is_among(const char *unit, const char *names) {
    g_autofree char *lower = g_ascii_strdown(unit, -1);
    g_auto(GStrv) list = g_strsplit(names, "|", -1);
    return g_strv_contains((const char *const *)list, lower);
}

static bool find_conductance(ThrongSensorUnits *units, ThrongTable *table, int column, ThrongError *error) {
    static const struct {
        const char *names;
        double microsiemens;
        bool is_resistance;
    } UNITS[] = {{"|us|µs|μs|\xb5s|microsiemens|microsiemen|usiemens|umho|micromho", 1, false},
                 {"ns|nanosiemens", 1e-3, false},
                 {"ms|millisiemens", 1e3, false},
                 {"s|siemens", 1e6, false},
                 {"ohm|ohms|Ω", 1e6, true},
                 {"kohm|kohms|kΩ", 1e3, true}};
    const char *unit = units->sensor->conductance_unit;
    unit = unit ? unit : throng_table_unit(table, column);
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (is_among(unit, UNITS[i].names)) {
            units->microsiemens = UNITS[i].microsiemens;
            units->is_resistance = UNITS[i].is_resistance;
            return true;
        }
    return throng_table_fail(table, error,
                             "skin conductance is in \"%.20s\"; export it in uS, nS, S, ohm or kohm, and give that as "
                             "\"conductance_unit\"",
                             unit);
}

static bool find_gaze(ThrongSensorUnits *units, ThrongTable *table, const int *columns, ThrongError *error) {
    const ThrongSensor *sensor = units->sensor;
    int column = columns[THRONG_CHANNEL_GAZE_X];
    const char *unit = sensor->gaze_unit ? sensor->gaze_unit : throng_table_unit(table, column);
    bool in_degrees =
        is_among(unit, "deg|degrees|°") || (!*unit && column == throng_table_column(table, "azimuth_deg"));
    units->radians = in_degrees ? M_PI / 180 : is_among(unit, "rad|radians");
    units->gaze = columns[THRONG_CHANNEL_GAZE_Z] >= 0 ? THRONG_GAZE_VECTOR
                  : units->radians                    ? THRONG_GAZE_ANGLES
                                                      : THRONG_GAZE_PIXELS;
    units->is_normalised =
        units->gaze == THRONG_GAZE_PIXELS && is_among(throng_table_name(table, column), "norm_pos_x|x_norm");
    if (units->is_normalised && !sensor->screen_px.x)
        return throng_table_fail(table, error,
                                 "gaze as shares of a picture needs the \"screen\": the scene camera's \"pixels\" and "
                                 "\"view_deg\", or a surface's \"pixels\", \"size_m\" and \"distance_m\"");
    return units->gaze != THRONG_GAZE_PIXELS || sensor->screen_px.x ||
           throng_table_fail(table, error,
                             "gaze in pixels needs the \"screen\", with its \"pixels\", \"size_m\" and \"distance_m\"; "
                             "for angles, add \"gaze_unit\": \"deg\" or \"rad\"");
}

bool throng_sensor_units_find(ThrongSensorUnits *units, ThrongTable *table, const int *columns,
                              const ThrongSensor *sensor, ThrongError *error) {
    *units = (ThrongSensorUnits){.sensor = sensor};
    int conductance = columns[THRONG_CHANNEL_CONDUCTANCE];
    return (conductance < 0 || find_conductance(units, table, conductance, error)) &&
           (columns[THRONG_CHANNEL_GAZE_X] < 0 || find_gaze(units, table, columns, error));
}

static double in_microsiemens(const ThrongSensorUnits *units, double value) {
    double conductance = units->is_resistance ? units->microsiemens / value : units->microsiemens * value;
    return conductance > LEAST_MICROSIEMENS && conductance < MOST_MICROSIEMENS ? conductance : NAN;
}

void throng_sensor_units_note(ThrongSensorUnits *units, const double *values) {
    double conductance = values[THRONG_CHANNEL_CONDUCTANCE], x = values[THRONG_CHANNEL_GAZE_X];
    units->conductances += conductance > 0;
    units->impossible_conductances += conductance > 0 && isnan(in_microsiemens(units, conductance));
    units->looks += fabs(x) > 0;
    units->wide_looks += fabs(x) > 2;
}

bool throng_sensor_units_check(const ThrongSensorUnits *units, const char *path, ThrongError *error) {
    if (units->impossible_conductances > 0.9 * units->conductances)
        return throng_fail(error,
                           "%s: its skin conductance is not within 0.01 to 100 microsiemens; give its "
                           "\"conductance_unit\" (uS, nS, S, ohm or kohm), or leave it out of \"columns\"",
                           path);
    if (units->gaze == THRONG_GAZE_PIXELS && !units->is_normalised && units->sensor->screen_px.x > 10 &&
        units->wide_looks < units->looks / 2)
        return throng_fail(error, "%s: its gaze runs from 0 to 1, not in pixels; make the screen's \"pixels\" [1, 1]",
                           path);
    return !(units->gaze == THRONG_GAZE_ANGLES && units->radians == 1 && units->wide_looks > units->looks / 4) ||
           throng_fail(error, "%s: its gaze is too large for radians; make its \"gaze_unit\" \"deg\"", path);
}

/* Trackers write zeros, or a point far off the screen, for an eye that they have lost. */
static void turn_into_direction(const ThrongSensorUnits *units, double *gaze, double confidence) {
    const ThrongSensor *sensor = units->sensor;
    double x = gaze[0], y = gaze[1], z = fabs(gaze[2]);
    bool is_lost = confidence < LEAST_CONFIDENCE;
    if (units->is_normalised) {
        is_lost |= (x == 0 && y == 0) || fmax(fabs(x - 0.5), fabs(y - 0.5)) > 1;
        x = (2 * x - 1) * sensor->screen_tangents.x;
        y = (2 * y - 1) * sensor->screen_tangents.y;
        z = 1;
    } else if (units->gaze == THRONG_GAZE_PIXELS) {
        is_lost |= (x == 0 && y == 0) || (x == -1 && y == -1) || fabs(x / sensor->screen_px.x - 0.5) > 1 ||
                   fabs(y / sensor->screen_px.y - 0.5) > 1;
        x = (2 * x / sensor->screen_px.x - 1) * sensor->screen_tangents.x;
        y = (1 - 2 * y / sensor->screen_px.y) * sensor->screen_tangents.y;
        z = 1;
    } else if (units->gaze == THRONG_GAZE_ANGLES) {
        is_lost |= fmax(fabs(x), fabs(y)) * units->radians > M_PI / 2;
        z = cos(x * units->radians) * cos(y * units->radians);
        x = sin(x * units->radians) * cos(y * units->radians);
        y = sin(y * units->radians);
    } else {
        is_lost |= z == 0 || (x == -1 && y == -1);
    }
    is_lost |= isnan(x + y + z);
    gaze[0] = is_lost ? NAN : sensor->flips_x ? -x : x;
    /* A flip of y says that it runs upwards, which normalised gaze is known to do. */
    gaze[1] = is_lost ? NAN : sensor->flips_y && !units->is_normalised ? -y : y;
    gaze[2] = is_lost ? NAN : z;
}

double throng_interval_in_seconds(double interval) {
    return interval > 10 ? interval / 1000 : interval;
}

void throng_sensor_units_apply(const ThrongSensorUnits *units, double *values) {
    values[THRONG_CHANNEL_CONDUCTANCE] = in_microsiemens(units, values[THRONG_CHANNEL_CONDUCTANCE]);
    values[THRONG_CHANNEL_INTERVAL] = throng_interval_in_seconds(values[THRONG_CHANNEL_INTERVAL]);
    if (units->gaze)
        turn_into_direction(units, values + THRONG_CHANNEL_GAZE_X, values[THRONG_CHANNEL_GAZE_VALID]);
}
