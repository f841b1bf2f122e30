/* The second level of GMCP. Tracklets are nodes and their windows are clusters; a person is a clique with one node,
 * real or hypothetical, from each. Its cost is how unlike its nodes look, how far they depart from one smooth course,
 * a penalty for the time spent hidden, and another for starting or ending in mid-floor.
 *
 * The local search improves all cliques at once: it cuts them between two windows, and joins the pasts to the futures
 * again in the cheapest way. A window is searched again and again while it is recent, and then settled. */
#pragma once

#include "detect/view.h"
#include "tracking/archive.h"
#include "tracking/tracklets.h"

typedef struct ThrongLinker ThrongLinker;

/* The view and the archive, which takes what is settled, outlive the linker. */
ThrongLinker *throng_linker_new(const ThrongTrackerView *view, double occlusion_s, double appearance_weight,
                                ThrongArchive *archive);
/* Adds the tracklets of the window that ends at `end_s`. */
void throng_linker_add(ThrongLinker *linker, const ThrongTracklet *tracklets, int count, double end_s);
/* Settles everything: the footage is over. */
void throng_linker_flush(ThrongLinker *linker);
void throng_linker_free(ThrongLinker *linker);
