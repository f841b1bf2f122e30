#include "formats/json.h"

#include "formats/table/number.h"

json_t *throng_json_scale(const ThrongCamera *camera) {
    return json_pack("{ss sb so so}", "source", throng_scale_name(camera->source), "estimated",
                     throng_camera_is_estimated(camera), "uncertainty", throng_json_number(camera->uncertainty, 3),
                     "residual_m", throng_json_number(camera->residual_m, 3));
}

static json_t *setting_value(const char *text) {
    double value = 0;
    char mark = 0;
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return json_boolean(*text == 't');
    return throng_number_parse(text, &value, &mark) && mark != ',' ? throng_json_number(value, 10)
                                                                   : throng_json_text(text);
}

json_t *throng_json_pixel(const ThrongCamera *camera, ThrongPoint ground, double height_m) {
    ThrongPoint px;
    return throng_camera_project(camera, ground, height_m, &px) ? throng_json_point(px) : json_null();
}

json_t *throng_json_settings(const GPtrArray *settings) {
    json_t *object = json_object();
    for (guint i = 0; i < settings->len; i++) {
        g_auto(GStrv) parts = g_strsplit(settings->pdata[i], "=", 2);
        json_object_set_new(object, parts[0], setting_value(parts[1]));
    }
    return object;
}

json_t *throng_json_ring(ThrongPoints polygon) {
    json_t *ring = throng_json_points(polygon);
    json_array_append_new(ring, throng_json_point(polygon.points[0]));
    return ring;
}

void throng_json_put(FILE *file, json_t *value, const char *after) {
    json_dumpf(value, file, JSON_REAL_PRECISION(15));
    fputs(after, file);
    json_decref(value);
}

char *throng_json_format(const json_t *value) {
    /* Jansson gives every number a line of its own, and only there does a line begin with one. */
    char *spread = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    GString *text = g_string_new(NULL);
    bool after_number = false;
    for (const char *line = spread; line && *line;) {
        size_t length = strcspn(line, "\n"), indent = strspn(line, " ");
        bool number = line[indent] == '-' || line[indent] == 'n' || g_ascii_isdigit(line[indent]);
        bool joined = number || (after_number && line[indent] == ']');
        if (text->len && (!joined || text->str[text->len - 1] == ','))
            g_string_append_c(text, joined ? ' ' : '\n');
        g_string_append_len(text, joined ? line + indent : line, (gssize)(joined ? length - indent : length));
        after_number = number;
        line += length + (line[length] != 0);
    }
    free(spread);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

bool throng_json_write(const ThrongOutput *output, const char *name, json_t *value, ThrongError *error) {
    g_autofree char *text = throng_json_format(value);
    json_decref(value);
    return throng_output_bytes(output, name, text, strlen(text), error);
}
