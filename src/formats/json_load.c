/* From text to JSON values, with a remedy for each slip that people make in typing it. */
#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/table/text.h"

/* The first pattern that Jansson's complaint matches gives the remedy. */
static const struct {
    const char *pattern, *remedy;
} SLIPS[] = {
    {"^unable to decode", "save the file as UTF-8"},
    {"^duplicate", "keep one of the two"},
    {"^maximum parsing depth", "the limit is " G_STRINGIFY(JSON_PARSER_MAX_DEPTH) " brackets within each other"},
    {"^(too big|real number overflow)", "give a smaller number"},
    {"near end of file|^premature", "a bracket or a quotation mark is never closed, or the file is cut off"},
    {"^unexpected newline", "close the quotation mark, or join the text into one line"},
    {"^invalid escape", "write a backslash as \\\\, or use /"},
    {"^(control character|\\\\u0000)", "take the invisible character out of the text"},
    {"near '[/#]'", "JSON has no comments, so move it into a key called \"comment\""},
    {"near '`'", "remove the code fence round the text"},
    {"near '('|“|”|„|‘|’)'", "use straight double quotes, \""},
    {"near '(NaN|nan|Infinity|inf|None|True|False|TRUE|FALSE|NULL)'", "give a number, or true, false or null"},
    {"^(string or '}' expected near '}'|unexpected token near ']')", "remove the comma after the last item"},
    {"^string or '}' expected near '\\d", "write numbers with a decimal point, not a comma"},
    {"^invalid token near '[-+.\\d]", "write numbers as 0.5 or -2, with no unit"},
    {"^end of file expected", "the file must be one object, so look for a } too many"},
    {"^'\\[' or '{' expected", "it should be one object, in { }"},
    {"^'[]}]' expected", "a comma or a bracket is missing before it, and numbers take no unit"},
    {"near '[a-zA-Z]", "put keys and words in double quotes"},
    {"", "correct it there"},
};

/* Jansson takes up to a hundred times the room of the text, so the values are counted first, roughly. */
static bool check_size(const char *text, const char *name, ThrongError *error) {
    size_t values = 0;
    for (; *text; text++)
        values += *text == ',' || *text == '[' || *text == '{';
    return values <= THRONG_MOST_JSON_VALUES ||
           throng_fail(error, "%s: holds about %zu values, and the limit is %d; is it the right file?", name, values,
                       THRONG_MOST_JSON_VALUES);
}

static const char *remedy_for(const char *complaint) {
    size_t slip = 0;
    while (!g_regex_match_simple(SLIPS[slip].pattern, complaint, G_REGEX_RAW, 0))
        slip++;
    return SLIPS[slip].remedy;
}

json_t *throng_json_parse(const char *text, const char *name, ThrongError *error) {
    if (!check_size(text, name, error))
        return NULL;
    json_error_t failure;
    g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &failure);
    if (!root)
        throng_fail(error, "%s:%d:%d: is not JSON (%s); %s", name, failure.line, failure.column, failure.text,
                    remedy_for(failure.text));
    else if (!json_is_object(root))
        throng_fail(error, "%s: holds a list; it should be one object, in { }", name);
    else
        return g_steal_pointer(&root);
    return NULL;
}

json_t *throng_json_load(const char *path, int most_megabytes, ThrongError *error) {
    g_autofree char *text = throng_text_read(path, most_megabytes, error);
    return text ? throng_json_parse(text, path, error) : NULL;
}
