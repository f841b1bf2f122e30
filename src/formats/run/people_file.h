/* people.csv: a row for each person of a simulation. */
#pragma once

#include "formats/run/run_write.h"

ThrongRunWriter throng_people_write;
