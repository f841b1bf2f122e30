#include "formats/tracks/trajectory_file.h"

#include "formats/table/number.h"
#include "formats/table/table.h"

const ThrongSetting throng_import_settings[] = {
    THRONG_NUMBER(ThrongImportSettings, longest_gap_s, 2, 0, 3600,
                  "gaps in an imported track up to this long are filled with a straight walk; at a longer one a new "
                  "person begins"),
    THRONG_WHOLE(ThrongImportSettings, ucy_width, 720, 16, 16384, "the width in pixels of the video of a UCY file"),
    THRONG_WHOLE(ThrongImportSettings, ucy_height, 576, 16, 16384, "its height"),
    {0},
};

ThrongImportSettings throng_import_defaults(void) {
    ThrongImportSettings settings;
    throng_settings_reset(throng_import_settings, &settings);
    return settings;
}

bool throng_trajectories_load(const char *path, int frame_at_zero, ThrongTracks **tracks, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    if (!table || !throng_table_width(table))
        return table != NULL;
    ThrongImport import = {.frame_at_zero = frame_at_zero, .is_own = true, .settings = throng_import_defaults()};
    ThrongRun *own = throng_run_new();
    bool loaded = throng_trajectories_read(path, &import, own, error);
    *tracks = g_steal_pointer(&own->trajectories);
    throng_run_free(own);
    return loaded;
}

/* PedPy finds the unit in any line that has "x/m" or "in m", so the header holds no free text. */
static void write_header(const ThrongRun *run, FILE *file) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    double fps = throng_tracks_clock(run->trajectories).fps;
    fprintf(file, "# framerate: %s fps\n", g_ascii_formatd(number, sizeof number, "%.10g", fps));
    if (throng_camera_is_estimated(&run->camera))
        fprintf(file, "# " THRONG_ESTIMATED_REMARK ", uncertainty %.0f %%\n", 100 * run->camera.uncertainty);
    fputs("# id frame x/m y/m z/m\n", file);
}

/* With `levels`, its places are taken from their sheet to the building. */
static void write_track(const ThrongTrack *track, const ThrongLevels *levels, FILE *file) {
    enum {
        DECIMALS = 4,
        LONGEST_ROW = 5 * THRONG_NUMBER_SIZE
    };
    char text[1 << 14], *end = text;
    for (int i = 0; i < track->count; i++) {
        end = throng_number_put(end, track->id, 0, ' ');
        end = throng_number_put(end, track->first_frame + i, 0, ' ');
        ThrongLocation place =
            levels ? throng_levels_locate(levels, track->at[i]) : (ThrongLocation){NULL, track->at[i], track->z_m};
        end = throng_number_put(end, place.at.x, DECIMALS, ' ');
        end = throng_number_put(end, place.at.y, DECIMALS, ' ');
        end = throng_number_put(end, place.z_m, place.z_m ? 2 : 0, '\n');
        if (i == track->count - 1 || end + LONGEST_ROW > text + sizeof text) {
            fwrite(text, 1, (size_t)(end - text), file);
            end = text;
        }
    }
}

/* With `levels`, the parts of each person's track are joined. */
static bool write_file(const ThrongRun *run, const ThrongLevels *levels, const char *name, const ThrongOutput *output,
                       ThrongError *error) {
    FILE *file = throng_output_open(output, name, error);
    if (!file)
        return false;
    write_header(run, file);
    for (int i = 0; i < throng_levels_people(levels, run->trajectories); i++) {
        ThrongTrack track = throng_levels_whole_track(levels, run->trajectories, i);
        write_track(&track, levels, file);
        throng_track_clear(&track);
    }
    return throng_output_close(output, name, file, error);
}

bool throng_trajectories_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    return !run->trajectories ||
           (write_file(run, run->site.levels, THRONG_TRAJECTORIES_FILE, output, error) &&
            (!run->site.levels || write_file(run, NULL, THRONG_SHEET_TRAJECTORIES_FILE, output, error)));
}
