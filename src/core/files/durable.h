/* Files that are written as a job goes on, and must outlast a crash or a power cut. Failures set errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Adds the bytes to a file that was opened with O_APPEND, whole or not at all. */
bool throng_append_whole(int file, const void *bytes, size_t size);
/* Waits until a file's content, or a folder's list of entries, is on the disk. */
bool throng_sync_path(const char *path);
/* Opens the folder and locks it until the descriptor is closed or the process ends. Returns -1 on failure, with
 * EWOULDBLOCK if another process has it. A file system that has no locks is used without. */
int throng_lock_folder(const char *path);
