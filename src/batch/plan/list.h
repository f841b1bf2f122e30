/* Where a batch's files come from. Each call adds ThrongRecordings, with whatever the source states of them. */
#pragma once

#include "batch/plan/recording.h"

/* A table with a row for each video. */
bool throng_batch_list_read(const char *path, GPtrArray *recordings, ThrongError *error);
/* Every video below the folder, except in the folders that Throng wrote. */
bool throng_batch_folder_read(const char *path, GPtrArray *recordings, ThrongError *error);
