#include "formats/run/measures_file.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"

static void write_samples(FILE *file, const ThrongRun *run) {
    const ThrongMeasures *measures = run->measures;
    for (int area = 0; area < measures->area_count; area++) {
        bool by_frame = area > 0 && measures->from_tracks;
        ThrongClock clock = by_frame ? throng_tracks_clock(run->trajectories) : (ThrongClock){NAN, 0};
        for (int i = 0; i < measures->areas[area].sample_count; i++) {
            ThrongAreaSample sample = throng_measures_sample(measures, area, i);
            throng_cell_write(file, measures->areas[area].name);
            throng_number_write(file, sample.time_s * clock.fps + clock.frame_at_zero, 0, ',');
            throng_number_write(file, sample.time_s, 4, ',');
            throng_number_write(file, sample.people, by_frame && !isnan(sample.voronoi_density) ? 0 : 2, ',');
            const float values[] = {sample.density,       sample.speed,        sample.voronoi_density,
                                    sample.voronoi_speed, sample.peak_density, sample.pressure};
            for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
                throng_number_write(file, values[k], 4, ',');
            fprintf(file, "%s\n", throng_service_letter(sample.density));
        }
    }
}

static void write_crossings(FILE *file, const ThrongRun *run) {
    const ThrongMeasures *measures = run->measures;
    for (const ThrongLineCount *line = measures->lines; line < measures->lines + measures->line_count; line++) {
        for (int i = 0, forward = 0; i < line->crossing_count; i++) {
            const ThrongCrossing *crossing = &line->crossings[i];
            forward += crossing->forward;
            throng_cell_write(file, line->name);
            throng_number_write(file, crossing->from_field ? NAN : (double)crossing->frame, 0, ',');
            throng_number_write(file, crossing->time_s, 4, ',');
            throng_number_write(file, crossing->from_field ? NAN : (double)crossing->id, 0, ',');
            fprintf(file, "%s,%d,%d\n", crossing->forward ? "forward" : "backward", forward, i + 1 - forward);
        }
    }
}

static void write_line_flows(FILE *file, const ThrongRun *run) {
    const ThrongMeasures *measures = run->measures;
    for (const ThrongLineCount *line = measures->lines; line < measures->lines + measures->line_count; line++) {
        for (const ThrongLineSample *sample = line->samples; sample < line->samples + line->sample_count; sample++) {
            throng_cell_write(file, line->name);
            throng_number_write(file, sample->start_s, 4, ',');
            throng_number_write(file, sample->end_s, 4, ',');
            throng_number_write(file, sample->forward, 0, ',');
            throng_number_write(file, sample->backward, 0, ',');
            throng_number_write(file, sample->flow_per_s, 4, ',');
            throng_number_write(file, sample->flow_per_s / line->length_m, 4, '\n');
        }
    }
}

static void write_visits(FILE *file, const ThrongRun *run) {
    for (guint i = 0; i < run->measures->visits->len; i++) {
        const ThrongVisit *visit = &g_array_index(run->measures->visits, ThrongVisit, i);
        throng_cell_write(file, run->measures->areas[visit->zone + 1].name);
        throng_number_write(file, visit->id, 0, ',');
        throng_number_write(file, visit->enter_s, 4, ',');
        throng_number_write(file, visit->leave_s, 4, ',');
        throng_number_write(file, visit->leave_s - visit->enter_s, 4, ',');
        fputs(visit->whole ? "true\n" : "false\n", file);
    }
}

static void write_diagrams(FILE *file, const ThrongRun *run) {
    const ThrongMeasures *measures = run->measures;
    for (const ThrongArea *area = measures->areas; area < measures->areas + measures->area_count; area++) {
        for (const ThrongDiagramBin *bin = area->diagram; bin < area->diagram + THRONG_DIAGRAM_BINS; bin++) {
            if (!(bin->seconds > 0))
                continue;
            throng_cell_write(file, area->name);
            const double values[] = {bin->density, bin->speed_m_s, bin->speed_sd_m_s, bin->flow_per_m_s};
            for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
                throng_number_write(file, values[k], 4, ',');
            throng_number_write(file, bin->seconds, 2, '\n');
        }
    }
}

static void write_maps(FILE *file, const ThrongRun *run) {
    const ThrongMeasureMaps *maps = &run->measures->maps;
    for (int cell = 0; cell < throng_grid_size(&maps->grid); cell++) {
        if (isnan(maps->density[cell]))
            continue;
        ThrongPoint centre = throng_grid_centre(&maps->grid, cell);
        throng_number_write(file, centre.x, 2, ',');
        throng_number_write(file, centre.y, 2, ',');
        throng_number_write(file, maps->density[cell], 4, ',');
        throng_number_write(file, maps->peak_density[cell], 3, ',');
        throng_number_write(file, maps->speed[cell], 3, ',');
        throng_number_write(file, maps->pressure[cell], 4, '\n');
    }
}

static const struct {
    const char *name, *header;
    void (*write_rows)(FILE *file, const ThrongRun *run);
} TABLES[] = {
    {"measures.csv",
     "zone,frame,time_s,people,density_per_m2,speed_m_s,voronoi_density_per_m2,voronoi_speed_m_s,"
     "peak_local_density_per_m2,pressure_per_s2,level_of_service",
     write_samples},
    {"crossings.csv", "line,frame,time_s,id,direction,forward_so_far,backward_so_far", write_crossings},
    {"line_flows.csv", "line,start_s,end_s,forward,backward,flow_per_s,flow_per_m_s", write_line_flows},
    {"visits.csv", "zone,id,enter_s,leave_s,dwell_s,whole", write_visits},
    {"fundamental_diagram.csv", "zone,density_per_m2,speed_m_s,speed_sd_m_s,flow_per_m_s,weight_s", write_diagrams},
    {"maps.csv", "x_m,y_m,density_per_m2,peak_density_per_m2,speed_m_s,peak_pressure_per_s2", write_maps},
};

bool throng_measure_tables_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->measures)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        FILE *file = throng_output_open(output, TABLES[i].name, error);
        if (!file)
            return false;
        fprintf(file, "%s\n", TABLES[i].header);
        TABLES[i].write_rows(file, run);
        if (!throng_output_close(output, TABLES[i].name, file, error))
            return false;
    }
    return throng_spill_check(run->measures->view_samples, error) &&
           throng_spill_check(run->measures->zone_samples, error);
}
