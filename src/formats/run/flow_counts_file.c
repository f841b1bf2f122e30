/* The people in each flow and in each segment: their share of what showed, times the frame's calibrated count. */
#include "formats/run/flows_file.h"
#include "formats/table/number.h"

/* How far a share from optical flow may be off, at 90 %: a part of itself, and some of a person. */
static const double SHARE_DOUBT = 0.08, PERSON_DOUBT = 0.5;

/* The part of a frame's count that lies between two shares, and is most likely the first. */
static void write_part(FILE *file, ThrongCountRow row, double share, double other_share, bool from_flow, char after) {
    double count = share * row.count;
    double doubt = from_flow && count > 0 ? hypot(SHARE_DOUBT * count, PERSON_DOUBT) : 0;
    double low = count - hypot(count - fmin(share, other_share) * row.low, doubt);
    double high = count + hypot(fmax(share, other_share) * row.high - count, doubt);
    throng_number_write(file, count, 2, ',');
    throng_number_write(file, low < 0 ? 0 : low, 2, ',');
    throng_number_write(file, high > row.high ? row.high : high, 2, after);
}

static void write_key(FILE *file, ThrongCountRow row, int id) {
    throng_number_write(file, row.frame, 0, ',');
    throng_number_write(file, row.time_s, 4, ',');
    throng_number_write(file, id, 0, ',');
}

static void read_shares(const ThrongRun *run, double slice_position, float *shares) {
    int slice = (int)CLAMP(slice_position, 0, throng_field_slices(run->field) - 1);
    float everyone = throng_field_people(run->field, slice);
    throng_flows_people(&run->flows, slice, shares);
    for (int i = 0; i < run->flows.flow_count; i++)
        shares[i] = everyone == 0 ? 0 : shares[i] / everyone;
}

/* Shares are known for each slice. A frame's interval also covers that of the neighbouring slice nearer to it. */
bool throng_flow_counts_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    int rows = throng_spill_count(run->counts, ThrongCountRow);
    if (!run->flows.trips || !rows)
        return true;
    FILE *file = throng_output_open(output, "flow_counts.csv", error);
    if (!file)
        return false;
    fputs("frame,time_s,flow,count,low,high\n", file);
    float shares[THRONG_MOST_FLOWS], neighbours[THRONG_MOST_FLOWS];
    for (int i = 0; i < rows && run->flows.flow_count; i++) {
        ThrongCountRow row;
        throng_spill_get(run->counts, i, &row);
        double position = (row.time_s - run->field->start_s) / run->field->slice_s + 1e-6;
        read_shares(run, position, shares);
        read_shares(run, position + (position - floor(position) < 0.5 ? -1 : 1), neighbours);
        for (int flow = 0; flow < run->flows.flow_count; flow++) {
            write_key(file, row, run->flows.flows[flow].id);
            write_part(file, row, shares[flow], neighbours[flow], !run->flows.from_tracks, '\n');
        }
    }
    return throng_output_close(output, "flow_counts.csv", file, error) && throng_spill_check(run->flows.people, error);
}

static void write_segmentation(FILE *file, const ThrongSegmentation *segmentation, ThrongCountRow row) {
    for (int i = 0; i < segmentation->count; i++) {
        const ThrongSegment *segment = &segmentation->segments[i];
        double share = segmentation->people > 0 ? segment->people / segmentation->people : 0;
        write_key(file, row, segment->id);
        write_part(file, row, share, share, true, ',');
        throng_number_write(file, segment->at_px.x, 1, ',');
        throng_number_write(file, segment->at_px.y, 1, ',');
        throng_number_write(file, segment->velocity.x, 3, ',');
        throng_number_write(file, segment->velocity.y, 3, '\n');
    }
}

bool throng_segments_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!throng_segments_count(run->segments) || !throng_run_has(run, THRONG_STAGE_SEGMENTS))
        return true;
    FILE *file = throng_output_open(output, "segments.csv", error);
    if (!file)
        return false;
    fputs("frame,time_s,segment,count,low,high,x_px,y_px,vx_m_s,vy_m_s\n", file);
    ThrongCountRow row = {0};
    int rows = throng_spill_count(run->counts, ThrongCountRow);
    for (int index = 0, next = 0; index < throng_segments_count(run->segments); index++) {
        ThrongSegmentation segmentation = throng_segments_get(run->segments, index);
        while (row.frame < segmentation.frame && next < rows)
            throng_spill_get(run->counts, next++, &row);
        write_segmentation(file, &segmentation, row);
    }
    return throng_output_close(output, "segments.csv", file, error) && throng_segments_check(run->segments, error);
}
