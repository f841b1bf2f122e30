#include "core/json.h"

json_t *throng_json_number(double value, int decimals) {
    double unit = pow(10, decimals), rounded = round(value * unit) / unit;
    if (!isfinite(rounded))
        return json_null();
    return rounded == floor(rounded) && fabs(rounded) < 1e15 ? json_integer((json_int_t)rounded) : json_real(rounded);
}

json_t *throng_json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *throng_json_point(ThrongPoint point) {
    if (!isfinite(point.x) || !isfinite(point.y))
        return json_null();
    return json_pack("[oo]", throng_json_number(point.x, 3), throng_json_number(point.y, 3));
}

json_t *throng_json_points(ThrongPoints points) {
    json_t *list = json_array();
    for (int i = 0; i < points.count; i++)
        json_array_append_new(list, throng_json_point(points.points[i]));
    return list;
}

json_t *throng_json_numbers(const double *values, int count, int decimals) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, throng_json_number(values[i], decimals));
    return list;
}

const char *throng_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double throng_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
