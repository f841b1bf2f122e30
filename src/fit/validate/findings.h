/* A comparison in words and as JSON. */
#pragma once

#include "core/json.h"
#include "fit/validate/comparison.h"
#include "run/wording.h"

/* "Speed (queue)". */
ThrongWords throng_trait_words(const ThrongTrait *trait);
/* "+12.3 %" for a figure, "12.3 %" for the rest, or "9°". */
ThrongWords throng_error_words(const ThrongTraitKind *kind, double error);

/* A pass that leaves some checks undecided or unknown. */
bool throng_comparison_is_partial_pass(const ThrongComparison *comparison);
/* The verdict and what stands against a pass, or what changed: a few sentences, a line each. The caller frees it. */
char *throng_comparison_answer(const ThrongComparison *comparison);
/* An array of sentences on what to bear in mind, which frees them itself. */
GPtrArray *throng_comparison_notes(const ThrongComparison *comparison);
/* As docs/validation.md describes it. A new reference. */
json_t *throng_comparison_json(const ThrongComparison *comparison);
