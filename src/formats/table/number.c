#include "formats/table/number.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

enum {
    EXACT_DIGITS = 15,
    EXACT_POWERS = 22,
    LONGEST_NUMBER = 64
};

static const double POWERS[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static char *put_units(char *to, int64_t units, int decimals) {
    char reversed[THRONG_NUMBER_SIZE];
    int count = 0;
    for (int64_t rest = llabs(units); rest || count <= decimals; rest /= 10)
        reversed[count++] = (char)('0' + rest % 10);
    if (units < 0)
        *to++ = '-';
    while (count) {
        if (count == decimals)
            *to++ = '.';
        *to++ = reversed[--count];
    }
    return to;
}

char *throng_number_put(char *to, double value, int decimals, char after) {
    double units = value * POWERS[decimals];
    if (fabs(units) < 1e18)
        to = put_units(to, llrint(units), decimals);
    else if (isfinite(value))
        to += strlen(g_ascii_formatd(to, THRONG_NUMBER_SIZE, "%.17g", value));
    *to = after;
    return to + 1;
}

void throng_number_write(FILE *file, double value, int decimals, char after) {
    char text[THRONG_NUMBER_SIZE];
    fwrite(text, 1, (size_t)(throng_number_put(text, value, decimals, after) - text), file);
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Steps over a sign, the typographic minus included. */
static int take_sign(const char **at) {
    if (**at == '-' || **at == '+')
        return *(*at)++ == '-' ? -1 : 1;
    if (**at != "−"[0] || !g_str_has_prefix(*at, "−"))
        return 1;
    *at += strlen("−");
    return -1;
}

/* The length of a mark that can only part thousands, if three digits follow it. A plain blank may part cells. */
static size_t grouping_at(const char *at) {
    static const char *const marks[] = {"'", "’", "\u00A0", "\u202F", "\u2009"};
    for (size_t i = 0; (*at == '\'' || *at & 0x80) && i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(at, marks[i]) && strspn(at + strlen(marks[i]), "0123456789") == 3)
            return strlen(marks[i]);
    return 0;
}

static double parse_long(const char *unsigned_text) {
    char copy[LONGEST_NUMBER];
    if (g_strlcpy(copy, unsigned_text, sizeof copy) >= sizeof copy)
        return NAN;
    char *end = NULL;
    double value = g_ascii_strtod(g_strdelimit(copy, ",", '.'), &end);
    return *end ? NAN : value;
}

/* Few digits and a small power of ten are both exact as doubles, so one multiplication or division rounds right. */
bool throng_number_parse(const char *text, double *value, char *mark) {
    int sign = take_sign(&text), digits = 0, power = 0;
    uint64_t units = 0;
    const char *at = text;
    for (size_t skipped = 1; skipped; at += skipped) {
        for (; is_digit(*at); at++, digits++)
            units = units * 10 + (uint64_t)(*at - '0');
        skipped = digits ? grouping_at(at) : 0;
    }
    *mark = 0;
    if (*at == '.' || *at == ',')
        for (*mark = *at++; is_digit(*at); at++, digits++, power--)
            units = units * 10 + (uint64_t)(*at - '0');
    if (!digits)
        return false;
    if (*at == 'e' || *at == 'E') {
        at++;
        int exponent_sign = take_sign(&at), exponent = 0;
        if (!is_digit(*at))
            return false;
        for (; is_digit(*at); at++)
            exponent = MIN(exponent * 10 + (*at - '0'), 9999);
        power += exponent_sign * exponent;
    }
    if (*at)
        return false;
    if (digits > EXACT_DIGITS || power < -EXACT_POWERS || power > EXACT_POWERS)
        *value = sign * parse_long(text);
    else
        *value = sign * (power < 0 ? (double)units / POWERS[-power] : (double)units * POWERS[power]);
    return isfinite(*value);
}
