/* The run's measures and alerts. docs/measures.md describes each file. */
#pragma once

#include "core/json.h"
#include "formats/run/run_write.h"

/* measures.csv, crossings.csv, line_flows.csv, visits.csv, fundamental_diagram.csv and maps.csv. */
ThrongRunWriter throng_measure_tables_write;
/* measures.json. */
ThrongRunWriter throng_measures_write;
/* alerts.jsonl: empty if there are none, and absent if they were not looked for. */
ThrongRunWriter throng_alerts_write;

/* The letter of the level of service; "" for NaN. */
const char *throng_service_letter(double density);
/* A line of alerts.jsonl. */
json_t *throng_alert_json(const ThrongRun *run, const ThrongAlert *alert);
