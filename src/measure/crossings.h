/* Passages over a line: of one track, or as the flux of a slice of the field. */
#pragma once

#include "measure/measures.h"

/* What the tracks showed of a line, beyond its crossings. Start from zero. */
typedef struct {
    int unfinished;
    bool reached[2]; /* whether anyone was beyond the dead band on its left, and on its right */
} ThrongLineEvidence;

/* Adds a ThrongCrossing for each full passage: from beyond the dead band on one side to beyond it on the other, between
 * the line's ends. Its frame is the first past the line; a point on the line has not yet crossed. A track that
 * begins with the run is no broken one, so its side counts even within the band. Only times at which the line is
 * measured from the tracks count. Adds the track's ThrongLineWait too. */
void throng_track_crossings(const ThrongTrack *track, const ThrongMeasureInput *input, int line,
                            ThrongMeasures *measures, ThrongLineEvidence *evidence);

/* People a second. */
typedef struct {
    double forward, backward; /* of those who walk across */
    double creep;             /* forward less backward of the slower ones, whose sway cancels only over time */
    double play;              /* the people whom sway alone can carry over */
} ThrongFlux;

/* Whole people, counted from flux. Start from zero. */
typedef struct {
    double owed[2]; /* backward and forward: flux that has not yet made a person */
    double creep;
} ThrongFluxCounter;

/* From the parcels within a cell of the line. NaN if the motion of most of them is not seen. */
ThrongFlux throng_parcels_flux(const GArray *parcels, ThrongPoint from, ThrongPoint to, double cell_m);
/* Lets the flux pass for some seconds. `passed` becomes the people who went backward and forward. False if
 * the flux is unknown. */
bool throng_flux_counter_add(ThrongFluxCounter *counter, ThrongFlux flux, double seconds, int passed[2]);
