#include "formats/tracks/box_classes.h"

#include "formats/table/number.h"

static const char *const PEOPLE[] = {"person", "persons", "people", "pedestrian", "pedestrians", "human", NULL};

enum {
    MOT_COLUMN = 7,
    NO_CLASS = -1,
    LARGEST_NUMBER = 1500, /* larger ones in an unnamed column are something else */
    MOST_LISTED = 6
};

typedef struct {
    char name[32];
    int boxes;
    bool is_number, is_kept;
} Class;

struct ThrongBoxClasses {
    int column;                  /* -1 if there is none, or it does not matter */
    bool is_named;               /* by the header */
    bool holds_other;            /* an unnamed column has turned out to hold no classes */
    GPtrArray *wanted;           /* of names; empty if the user did not say */
    Class seen[MOST_LISTED + 1]; /* the last stands for all others */
    int count, kept, left_out;
};

/* So that "Person" is "person", and "0.0" is "0". */
static Class class_called(const char *text, double *number) {
    Class class = {0};
    char mark = 0;
    class.is_number = throng_number_parse(text, number, &mark);
    if (class.is_number)
        g_ascii_formatd(class.name, sizeof class.name, "%g", *number);
    for (size_t i = 0; !class.is_number && text[i] && i + 1 < sizeof class.name; i++)
        class.name[i] = g_ascii_tolower(text[i]);
    return class;
}

static int find_column(ThrongTable *table) {
    int number = throng_table_column(table, "class|cls|class_id|classid|category_id|category");
    int word = throng_table_column(table, number < 0 ? "class_name|label" : "class_name|label|name");
    return word < 0 ? number : word;
}

ThrongBoxClasses *throng_box_classes_new(ThrongTable *table, bool in_mot_order, const char *wanted) {
    ThrongBoxClasses *classes = g_new0(ThrongBoxClasses, 1);
    classes->column = find_column(table);
    classes->is_named = classes->column >= 0;
    if (!classes->is_named && in_mot_order && throng_table_width(table) > MOT_COLUMN)
        classes->column = MOT_COLUMN;
    classes->wanted = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(wanted ? wanted : "", ",", -1);
    double number = 0;
    if (wanted && !g_ascii_strcasecmp(wanted, "all"))
        classes->column = -1;
    else
        for (char **name = names; *name; name++)
            g_ptr_array_add(classes->wanted, g_strdup(class_called(g_strstrip(*name), &number).name));
    return classes;
}

static void tally(ThrongBoxClasses *classes, Class class) {
    int index = 0;
    while (index < MIN(classes->count, MOST_LISTED) && !g_str_equal(classes->seen[index].name, class.name))
        index++;
    if (index == classes->count)
        classes->seen[classes->count++] = class;
    classes->seen[index].boxes++;
}

bool throng_box_classes_keep(ThrongBoxClasses *classes, const ThrongTable *table) {
    if (classes->column < 0)
        return true;
    double number = NO_CLASS;
    Class class = class_called(throng_table_text(table, classes->column), &number);
    bool has_none = throng_table_is_missing(table, classes->column) || (class.is_number && number == NO_CLASS);
    classes->holds_other |= !classes->is_named && class.is_number &&
                            (number != floor(number) || number < NO_CLASS || number > LARGEST_NUMBER);
    class.is_kept = classes->wanted->len
                        ? g_ptr_array_find_with_equal_func(classes->wanted, class.name, g_str_equal, NULL)
                        : has_none || class.is_number || g_strv_contains(PEOPLE, class.name);
    if (!has_none)
        tally(classes, class);
    classes->kept += class.is_kept;
    classes->left_out += !class.is_kept;
    return class.is_kept;
}

static char *list(const ThrongBoxClasses *classes, bool with_kept) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < MIN(classes->count, MOST_LISTED); i++)
        if (with_kept || !classes->seen[i].is_kept)
            g_string_append_printf(text, "%s%d of class %s", text->len ? ", " : "", classes->seen[i].boxes,
                                   classes->seen[i].name);
    if (classes->count > MOST_LISTED)
        g_string_append(text, text->len ? ", and others" : "of other classes");
    return g_string_free(text, FALSE);
}

bool throng_box_classes_finish(const ThrongBoxClasses *classes, const char *path, char **remark, ThrongError *error) {
    *remark = NULL;
    if (classes->wanted->len && !classes->count)
        return throng_fail(error, "%s: has no classes, in a column \"class\" or after the score; leave out --classes",
                           path);
    int numbers = 0;
    for (int i = 0; !classes->wanted->len && !classes->holds_other && i < classes->count; i++)
        numbers += classes->seen[i].is_number;
    g_autofree char *all = list(classes, true), *dropped = list(classes, false);
    if (numbers > 1 || (classes->left_out && !classes->kept))
        return throng_fail(error,
                           "%s: its boxes are %s (column %d); say which are people, as --classes 0 (YOLO), "
                           "--classes 1 (MOTChallenge) or --classes all",
                           path, all, classes->column + 1);
    if (classes->left_out)
        *remark = g_strdup_printf("Left out of %s, as not people: %d boxes (%s).", path, classes->left_out, dropped);
    else if (numbers && !g_str_equal(classes->seen[0].name, "0") && !g_str_equal(classes->seen[0].name, "1"))
        *remark = g_strdup_printf("The boxes of %s are of class %s, which is not the usual number for people; they "
                                  "were tracked as people all the same.",
                                  path, classes->seen[0].name);
    return true;
}

void throng_box_classes_free(ThrongBoxClasses *classes) {
    g_ptr_array_unref(classes->wanted);
    g_free(classes);
}
