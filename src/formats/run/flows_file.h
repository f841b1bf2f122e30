/* flows.json, flow_counts.csv, trips.csv and segments.csv. */
#pragma once

#include "formats/run/run_write.h"

#define THRONG_FLOWS_FILE "flows.json"

ThrongRunWriter throng_flows_write, throng_flow_counts_write, throng_trips_write, throng_segments_write;
