/* A trait: one thing that is compared between runs, as a list of numbers with weights. A single figure is a list of
 * one; a map has an entry for each cell, a curve for each moment, and a distribution for each quantile. */
#pragma once

#include "core/field.h"

typedef enum {
    THRONG_TRAIT_FIGURE,
    THRONG_TRAIT_COUNT_CURVE,  /* N(t), at even steps from the window's start to its end */
    THRONG_TRAIT_DISTRIBUTION, /* at the middles of equal shares */
    THRONG_TRAIT_DIAGRAM,      /* speed in each bin of density */
    THRONG_TRAIT_MAP,
    THRONG_TRAIT_DIRECTIONS, /* density times velocity: x and y for each cell */
    THRONG_TRAIT_SHARES,
    THRONG_TRAIT_FLOWS, /* the share of each dominant flow */
} ThrongTraitForm;

/* Which tolerance applies. */
typedef enum {
    THRONG_LIMIT_NONE, /* it is shown, and not judged */
    THRONG_LIMIT_FLOW,
    THRONG_LIMIT_COUNT,
    THRONG_LIMIT_DENSITY,
    THRONG_LIMIT_SPEED,
    THRONG_LIMIT_DETAIL,
    THRONG_LIMIT_SHARES,
    THRONG_LIMIT_DIRECTION,
    THRONG_LIMIT_PATHS,
    THRONG_LIMITS,
} ThrongLimit;

/* What all traits of a sort have in common. */
typedef struct {
    const char *key;   /* in files */
    const char *title; /* for people */
    const char *unit;
    ThrongTraitForm form;
    ThrongLimit limit;
    double floor;   /* errors are relative to no less than this, as they must be in a queue that stands still */
    bool of_people; /* its independent units are people, not moments */
} ThrongTraitKind;

typedef struct {
    ThrongPoints path;
    bool closed;
    double width_m;
} ThrongTraitFlow;

/* Owns everything but its kind. */
typedef struct {
    const ThrongTraitKind *kind;
    char *place; /* the line, zone or exit; or NULL */
    int count;
    double *values, *weights; /* a weight of 0 marks an unknown value */
    double doubt;             /* half of its 95 % interval, in its own unit; NaN if it cannot tell */
    bool at_least;            /* the run ended too soon to tell, and the true values are larger */
    bool unfit;               /* in the reference: another trait says the same better */
    ThrongGrid grid;          /* of a map */
    GPtrArray *labels;        /* of shares */
    ThrongTraitFlow *flows;
} ThrongTrait;

/* An array that clears its traits itself. They stay in place until it holds more than `room`. */
GArray *throng_traits_new(guint room);
/* With every value unknown. */
ThrongTrait *throng_traits_add(GArray *traits, const ThrongTraitKind *kind, const char *place, int count);
/* A value that is not finite stays unknown. */
void throng_trait_set(ThrongTrait *trait, int index, double value, double weight);
bool throng_trait_is_known(const ThrongTrait *trait);
/* Adds the weighted mean of the same trait of several runs to `traits`. Of flows, it takes the first run's. */
ThrongTrait *throng_traits_pool(GArray *traits, const ThrongTrait *const *runs, int count);

/* How far `other` is from the reference: a share of the reference, or degrees for directions. A figure's has a sign.
 * NaN if they have nothing known in common. */
double throng_trait_error(const ThrongTrait *reference, const ThrongTrait *other);
/* Whether the reference is so near zero that the error is a share of its kind's floor, and not of the reference. */
bool throng_trait_is_floored(const ThrongTrait *reference, const ThrongTrait *other);
/* What the errors of a figure or a curve are shares of. */
double throng_trait_size(const ThrongTrait *trait);
