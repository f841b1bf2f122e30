/* SQLite, for JuPedSim's trajectory files. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

/* The key in the table `metadata` for the record of our export. */
#define THRONG_DATABASE_SHIFT "throng_export"

/* As sqlite3_open_v2, but the path is never taken for a URI. */
static inline int throng_database_open(const char *path, int flags, sqlite3 **database) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return sqlite3_open_v2(absolute, database, flags, NULL);
}

/* NULL on failure. */
static inline sqlite3_stmt *throng_database_prepare(sqlite3 *database, const char *query) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, query, -1, &statement, NULL);
    return statement;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
