/* The readers of trajectory formats. Each adds a file's rows, and says what it knows of their unit and clock. */
#pragma once

#include "formats/tracks/trajectory_rows.h"
#include "run/wording.h"

typedef bool ThrongImporter(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error);

ThrongImporter throng_import_table, throng_import_ucy, throng_import_jupedsim, throng_import_vadere,
    throng_import_umans, throng_import_menge;

/* Whether the path is a folder with files named output_N.csv. */
bool throng_is_umans_output(const char *path);
/* Takes the rate that --fps gives, with a warning if the file states another. */
double throng_import_fps(double stated, const ThrongImport *import, ThrongRun *run);
/* For programs that end every line: warns if the file's last is not ended. */
void throng_import_check_end(const char *path, ThrongRun *run);
/* The paths in a folder that end so, in order. */
GPtrArray *throng_files_ending(const char *folder, const char *suffix);
/* In any letter case; `suffix` is in lower case. */
bool throng_path_ends_with(const char *path, const char *suffix);
/* Up to 31 bytes from that offset, which counts from the end if it is negative. */
ThrongWords throng_file_peek(const char *path, long offset);
