/* A floor plan, for the page to show and to take the floor from. */
#pragma once

#include "core/json.h"
#include "formats/scene/plan_file.h"

/* The Plan of web/scene/protocol.ts. */
json_t *throng_plan_view(const char *path, ThrongPlanChoices choices, ThrongError *error);
