/* The parts of a comparison's answer. */
#pragma once

#include "fit/validate/findings.h"

/* The most checks or changes that an answer spells out. */
enum {
    THRONG_MOST_TOLD = 12
};

/* What a validation confirmed, what it cannot tell, what failed, and the likely cause. */
void throng_append_verdict(GString *text, const ThrongComparison *comparison);
/* The evacuation time on both sides of a comparison, and then what else changed. */
void throng_append_changes(GString *text, const ThrongComparison *comparison);
void throng_append_stalls(GString *text, const ThrongComparison *comparison);

/* The first check with that key, or NULL. */
const ThrongCheck *throng_comparison_find(const ThrongComparison *comparison, const char *key);
/* With about three significant digits. */
ThrongWords throng_value_words(double value);
/* "23.5", or "at least 23.5". */
ThrongWords throng_figure_words(const ThrongTrait *trait);
/* A check's error, tolerance or doubt: in percent, or as a plain difference where the reference is near zero. */
ThrongWords throng_check_words(const ThrongCheck *check, double share, bool is_error);
