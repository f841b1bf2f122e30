/* field.npz: the field's parcels as they are, and its mean density as a map. */
#pragma once

#include "formats/run/run_write.h"

#define THRONG_FIELD_FILE "field.npz"

ThrongRunWriter throng_field_write;
ThrongField *throng_field_read(const char *path, ThrongError *error);
