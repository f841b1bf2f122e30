/* A portrait: every trait of a run, as seen through a window. Those of one window and purpose list the same traits in
 * the same order. */
#pragma once

#include "fit/validate/excerpt.h"
#include "fit/validate/trait.h"

typedef enum {
    THRONG_FOR_JUDGING,
    THRONG_FOR_FITTING, /* zones only while the lines are busy; no dominant flows, which are slow to find */
} ThrongPurpose;

/* An array of ThrongTrait, or NULL. */
GArray *throng_portrait_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part,
                            ThrongPurpose purpose, ThrongError *error);
/* Of the window's reference: for each trait, how large an error chance alone explains. Figures and curves know their
 * own; for the rest it is the error between two halves of the data. Returns an array of double, or NULL. */
GArray *throng_portrait_doubts(const GArray *portrait, const ThrongWindow *window, ThrongPurpose purpose,
                               ThrongError *error);

static inline const ThrongTrait *throng_portrait_trait(const GArray *portrait, guint index) {
    return &g_array_index(portrait, ThrongTrait, index);
}
