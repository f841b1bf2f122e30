/* The second level of the tracker: tracklets are linked into people by repeated assignment.
 *
 * The graph and the costs are GMCP's: tracklets are nodes, their windows are clusters, and a person has one node, real
 * or hypothetical, in each (link_cost.h). The search is not GMCP's, which takes the cheapest clique and removes it:
 * there, the first cliques take tracklets from their neighbours. Here all tracks are cut between two windows, and their
 * pasts are matched to their futures in the cheapest way. That is repeated for the recent windows as new ones
 * come. As a window settles, tracks that begin in it in mid-floor are matched to those that ended in mid-floor. */
#pragma once

#include "detect/view.h"
#include "tracking/archive.h"
#include "tracking/tracker.h"
#include "tracking/tracklets.h"

/* A longer time hidden is bridged only by resuming a loose end. */
#define THRONG_LONGEST_LINK_S 5.0

typedef struct ThrongLinker ThrongLinker;

/* The view and the archive, which takes what is settled, outlive the linker. */
ThrongLinker *throng_linker_new(const ThrongTrackerView *view, ThrongTrackerSettings settings, ThrongArchive *archive);
/* Adds the tracklets of the window that ends at `end_s`. */
void throng_linker_add(ThrongLinker *linker, const ThrongTracklet *tracklets, int count, double end_s);
/* Settles everything: the footage is over. */
void throng_linker_flush(ThrongLinker *linker);
void throng_linker_free(ThrongLinker *linker);
