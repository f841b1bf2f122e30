#include "formats/run/run_write.h"

#include "formats/run/counts_file.h"
#include "formats/run/field_file.h"
#include "formats/run/flows_file.h"
#include "formats/run/groups_file.h"
#include "formats/run/levels_file.h"
#include "formats/run/measures_file.h"
#include "formats/run/people_file.h"
#include "formats/run/seeds_file.h"
#include "formats/scene/scene_file.h"
#include "formats/tracks/mot_file.h"
#include "formats/tracks/trajectory_file.h"

static bool write_run_json(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    g_autofree char *text = throng_run_json(run);
    return throng_output_bytes(output, THRONG_RUN_FILE, text, strlen(text), error);
}

/* clang-format off */
static ThrongRunWriter *const WRITERS[] = {
    throng_counts_write,
    throng_field_write,
    throng_mot_write,
    throng_flows_write,
    throng_flow_counts_write,
    throng_trips_write,
    throng_segments_write,
    throng_groups_write,
    throng_measure_tables_write,
    throng_measures_write,
    throng_alerts_write,
    throng_people_write,
    throng_seeds_write,
    throng_levels_write,
    throng_scene_write,
    throng_trajectories_write,
    write_run_json,
};
/* clang-format on */

bool throng_run_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(WRITERS); i++)
        if (!WRITERS[i](run, output, error))
            return false;
    return true;
}
