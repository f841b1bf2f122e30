/* The run's groups: groups.txt lists their members, and groups.json describes them. */
#pragma once

#include "formats/run/run_write.h"

ThrongRunWriter throng_groups_write;
