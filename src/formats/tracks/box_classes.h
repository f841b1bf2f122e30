/* The classes in a detector's table, which tell its people from its cars.
 *
 * Words speak for themselves. Numbers do not: a person is 0 to YOLO, and 1 to MOTChallenge and torchvision. */
#pragma once

#include "formats/table/table.h"

typedef struct ThrongBoxClasses ThrongBoxClasses;

/* `wanted` is as --classes gives it, or NULL. Where the columns stand `in_mot_order`, the eighth may hold classes. */
ThrongBoxClasses *throng_box_classes_new(ThrongTable *table, bool in_mot_order, const char *wanted);
/* Whether the table's present row is a person. */
bool throng_box_classes_keep(ThrongBoxClasses *classes, const ThrongTable *table);
/* Fails if it is not clear who the people are. `remark` becomes a sentence for the user, or NULL; the caller frees it.
 */
bool throng_box_classes_finish(const ThrongBoxClasses *classes, const char *path, char **remark, ThrongError *error);
void throng_box_classes_free(ThrongBoxClasses *classes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongBoxClasses, throng_box_classes_free)
