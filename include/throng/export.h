/* Turning a run or a scenario into input for other work. */
#pragma once

#include "throng/options.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads `source`, a run folder or a scenario file, and writes `path`, whole or not at all. `kind` is "scenario",
 * "sqlite", "geojson" or "gltf" for a file, and "jupedsim", "vadere", "menge", "umans" or "crowdmp" for a folder. Of
 * the options, "start", "end", "force" and the settings of scenarios, exports and simulations apply. Returns a few
 * lines on what was written and what to bear in mind, which the caller passes to free(). */
char *throng_export(const char *source, const char *kind, const char *path, const ThrongOptions *options,
                    ThrongError *error);

#ifdef __cplusplus
}
#endif
