#include "formats/scenario/scenario_values.h"

enum {
    NAMES_SHOWN = 8
};

static bool read_within(ThrongNode object, const char *key, double least, double most, bool whole, double *value) {
    ThrongNode node = throng_node_key(object, key);
    if (!node.value)
        return true;
    if (!throng_node_number(node, value))
        return false;
    if (*value >= least && *value <= most && !(whole && *value != floor(*value)))
        return true;
    char from[G_ASCII_DTOSTR_BUF_SIZE], to[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *wanted = g_strdup_printf("a %snumber from %s to %s", whole ? "whole " : "",
                                              g_ascii_formatd(from, sizeof from, "%.10g", least),
                                              g_ascii_formatd(to, sizeof to, "%.10g", most));
    return throng_node_expect(node, wanted);
}

bool throng_value_number(ThrongNode object, const char *key, double least, double most, double *value) {
    return read_within(object, key, least, most, false, value);
}

bool throng_value_whole(ThrongNode object, const char *key, int least, int most, int *value) {
    double number = *value;
    if (!read_within(object, key, least, most, true, &number))
        return false;
    *value = (int)number;
    return true;
}

bool throng_value_switch(ThrongNode object, const char *key, bool *value) {
    ThrongNode node = throng_node_key(object, key);
    *value = node.value ? json_is_true(node.value) : *value;
    return !node.value || json_is_boolean(node.value) || throng_node_expect(node, "true or false, without quotes");
}

bool throng_value_required(ThrongNode object, const char *key, const char *wanted) {
    ThrongNode node = throng_node_key(object, key);
    return node.value || throng_node_expect(node, wanted);
}

static bool read_table(ThrongNode node, double least, double most, ThrongDistribution *spread) {
    if (!throng_node_list(node, THRONG_MOST_TABLE_ROWS, &spread->rows))
        return false;
    ThrongPoint before = {least, 0};
    for (int i = 0; i < spread->rows; i++) {
        ThrongPoint row;
        if (!throng_node_point(throng_node_item(node, i), &row))
            return false;
        if (row.x < before.x || row.x > most || row.y < before.y || row.y > 1)
            return throng_node_expect(throng_node_item(node, i), "a value and the share of people, 0 to 1, who have at "
                                                                 "most that value, neither below the row before");
        spread->table[i].value = (float)row.x;
        spread->table[i].share = (float)row.y;
        spread->most = row.x;
        before = row;
    }
    spread->least = spread->table[0].value;
    return before.y == 1 || throng_node_expect(node, "rows of a value and a cumulative share, the last share being 1");
}

bool throng_value_spread(ThrongNode object, const char *key, double least, double most, ThrongSpeeds *spread) {
    ThrongNode node = throng_node_key(object, key);
    if (!json_is_object(node.value))
        return throng_value_number(object, key, least, most, &spread->mean);
    static const char *const shapes[] = {"normal", "lognormal", NULL};
    const char *shape = shapes[0];
    if (!throng_node_object(node, "mean, sd, min, max, distribution, table"))
        return false;
    if (throng_node_key(node, "table").value)
        return throng_node_object(node, "table") && read_table(throng_node_key(node, "table"), least, most, spread);
    if (!throng_value_word(node, "distribution", shapes, &shape) ||
        !throng_value_number(node, "mean", least, most, &spread->mean) ||
        !throng_value_number(node, "sd", 0, most, &spread->sd) ||
        !throng_value_number(node, "min", 0, most, &spread->least) ||
        !throng_value_number(node, "max", least, most, &spread->most))
        return false;
    bool has_mean = throng_node_key(node, "mean").value, has_most = throng_node_key(node, "max").value;
    spread->is_lognormal = shape == shapes[1];
    if ((!has_mean && !has_most) || ((spread->sd > 0 || spread->is_lognormal) && !(spread->mean > 0)))
        return throng_node_expect(node, "a mean above 0 and an sd, or a min and a max");
    double middle = has_mean ? spread->mean : spread->least;
    return (spread->least <= middle && (!has_most || middle <= spread->most)) ||
           throng_node_expect(node, "min, mean and max in rising order");
}

static const char *name_at(const GArray *list, guint index) {
    return *(char **)(list->data + (size_t)index * g_array_get_element_size((GArray *)list));
}

bool throng_value_reference(ThrongNode node, const GArray *list, const char *what, int *index) {
    if (!node.value)
        return true;
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        if (!g_strcmp0(name_at(list, i), json_string_value(node.value))) {
            *index = (int)i;
            return true;
        }
    }
    int alike = 0;
    for (guint i = 0; i < list->len; i++)
        if (throng_node_means(node, name_at(list, i)) && !alike++)
            *index = (int)i;
    if (alike == 1)
        return true;
    g_string_printf(wanted, "the name of one of the %s%s", what, list->len ? ":" : ", of which there are none yet");
    for (guint i = 0; i < MIN(list->len, NAMES_SHOWN); i++)
        g_string_append_printf(wanted, "%s \"%.30s\"", i ? "," : "", name_at(list, i));
    return throng_node_expect(node, g_string_append(wanted, list->len > NAMES_SHOWN ? ", …" : "")->str);
}

bool throng_value_text(ThrongNode object, const char *key, char **text) {
    ThrongNode node = throng_node_key(object, key);
    *text = g_strdup(json_string_value(node.value));
    return *text || !node.value || throng_node_expect(node, "text, in quotes");
}

bool throng_value_word(ThrongNode object, const char *key, const char *const *words, const char **word) {
    ThrongNode node = throng_node_key(object, key);
    for (int i = 0; json_is_string(node.value) && words[i]; i++) {
        if (!g_ascii_strcasecmp(words[i], json_string_value(node.value))) {
            *word = words[i];
            return true;
        }
    }
    g_autofree char *listed = g_strjoinv(", ", (char **)words);
    g_autofree char *wanted = g_strconcat("one of ", listed, NULL);
    return !node.value || throng_node_expect(node, wanted);
}
