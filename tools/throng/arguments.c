#include <stdio.h>

#include "command.h"

int complain(const ThrongError *error) {
    fprintf(stderr, "throng: %s\n", error->message);
    return (int)error->status;
}

int complain_of_usage(const char *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    fprintf(stderr, "throng: %s; see `throng %s%s--help`\n", text, command, *command ? " " : "");
    return THRONG_MISUSED;
}

int require_one_input(char **words, const char *what) {
    guint count = g_strv_length(words) - 1;
    return count == 1 ? 0 : complain_of_usage(words[0], "give one %s, not %u", what, count);
}

int require_output(char **words, const char *path, const char *what) {
    return path && *path ? 0 : complain_of_usage(words[0], "name %s with -o", what);
}

typedef struct {
    ThrongOptions *options;
    ThrongError error;
} Parser;

static gboolean take_option(const char *flag, const char *value, void *user, GError **failure) {
    Parser *parser = user;
    const char *equals = value ? strchr(value, '=') : NULL;
    bool is_set = !strcmp(flag, "--set");
    if (is_set && !equals) {
        g_set_error(failure, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--set takes name=value, not \"%s\"", value);
        return FALSE;
    }
    g_autofree char *name = is_set ? g_strndup(value, equals - value) : g_strdup(flag + 2);
    if (throng_options_set(parser->options, name, is_set ? equals + 1 : value ? value : "true", &parser->error))
        return TRUE;
    g_set_error_literal(failure, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, parser->error.message);
    return FALSE;
}

static void add_option(GOptionGroup *group, const char *name, const char *placeholder, const char *help) {
    int flags = placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
    const GOptionEntry entries[] = {
        {g_intern_string(name), 0, flags, G_OPTION_ARG_CALLBACK, (void *)take_option, help, placeholder}, {0}};
    g_option_group_add_entries(group, entries);
}

int parse_arguments(char ***arguments, const char *usage, const char *summary, const GOptionEntry *entries,
                    const char *const *accepted, ThrongOptions *options) {
    Parser parser = {.options = options};
    g_autofree char *command = g_strdup((*arguments)[0]);
    g_autofree char *heading = g_strconcat("throng ", command, NULL);
    g_set_prgname(heading);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    GOptionGroup *group = g_option_group_new(command, "", "", &parser, NULL);
    g_option_context_set_main_group(context, group);
    g_option_group_add_entries(group, entries);
    ThrongOptionInfo info;
    for (int i = 0; options && throng_options_describe(i, &info) && !info.is_setting; i++)
        if (!accepted || g_strv_contains(accepted, info.name))
            add_option(group, info.name, info.placeholder, info.help);
    if (options)
        add_option(group, "set", "NAME=VALUE", "change a setting; `throng settings` lists them");
    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse_strv(context, arguments, &failure))
        return 0;
    return parser.error.status ? complain(&parser.error) : complain_of_usage(command, "%s", failure->message);
}
