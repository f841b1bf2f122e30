#include "measure/track_coverage.h"

#include "measure/convex.h"

enum {
    /* A thin crowd shows its untracked people only over this many blocks to either side. */
    NEIGHBOUR_BLOCKS = 3
};

static const double BLOCK_S = 10;
/* People count from this far around, since the field and the tracks place them a little differently. */
static const double AROUND_M = 1.5;
/* Tracks fall short if they lack this share of the field's person-seconds, and this many more for chance. */
static const double MOST_MISSING_SHARE = 0.3, CHANCE_PERSON_S = 10;

typedef struct {
    double tracked_s, seen_s; /* person-seconds */
    bool is_tracked;
} Block;

struct ThrongTrackCoverage {
    int slices_a_block, block_count;
    Block *blocks; /* by place, then by time */
};

static bool is_around(const ThrongSite *site, const ThrongBounds *bounds, int place, ThrongPoint at) {
    if (!throng_bounds_hold(bounds[place], at))
        return false;
    const ThrongLine *line = place < site->zone_count ? NULL : &site->lines[place - site->zone_count];
    return !line || throng_segment_distance(line->from, line->to, at) < AROUND_M;
}

static ThrongBounds *bounds_of_places(const ThrongSite *site) {
    ThrongBounds *bounds = g_new(ThrongBounds, site->zone_count + site->line_count);
    for (int i = 0; i < site->zone_count; i++)
        bounds[i] = throng_bounds_grown(throng_bounds_of(site->zones[i].polygon.points, site->zones[i].polygon.count),
                                        AROUND_M);
    for (int i = 0; i < site->line_count; i++)
        bounds[site->zone_count + i] = throng_bounds_grown(
            throng_bounds_of((const ThrongPoint[]){site->lines[i].from, site->lines[i].to}, 2), AROUND_M);
    return bounds;
}

static void add_up(ThrongTrackCoverage *coverage, const ThrongMeasureInput *input) {
    const ThrongField *field = input->field;
    const ThrongSite *site = input->site;
    g_autofree ThrongBounds *bounds = bounds_of_places(site);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    ThrongClock clock = throng_tracks_clock(input->trajectories);
    ThrongSweep sweep = {.tracks = input->trajectories};
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        if (!throng_field_parcels(field, slice, parcels))
            continue;
        int frame = (int)floor(throng_field_time(field, slice) * clock.fps) + clock.frame_at_zero;
        throng_sweep_to(&sweep, frame);
        for (int place = 0; place < site->zone_count + site->line_count; place++) {
            Block *block = &coverage->blocks[place * coverage->block_count + slice / coverage->slices_a_block];
            for (const ThrongTrack *track = sweep.present; track < sweep.present + sweep.count; track++)
                block->tracked_s +=
                    field->slice_s * is_around(site, bounds, place, track->at[frame - track->first_frame]);
            for (guint i = 0; i < parcels->len; i++) {
                const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
                /* Where motion is not seen the field cannot count a line, and any track is better. */
                if ((place < site->zone_count || !isnan(parcel->vx)) && is_around(site, bounds, place, parcel->at))
                    block->seen_s += field->slice_s * parcel->people;
            }
        }
    }
    throng_sweep_clear(&sweep);
}

static double shortfall_s(const Block *block) {
    return (1 - MOST_MISSING_SHARE) * block->seen_s - block->tracked_s;
}

static void choose(Block *blocks, int count) {
    for (int i = 0; i < count; i++) {
        double own_s = shortfall_s(&blocks[i]), around_s = 0;
        for (int other = MAX(i - NEIGHBOUR_BLOCKS, 0); other <= MIN(i + NEIGHBOUR_BLOCKS, count - 1); other++)
            around_s += shortfall_s(&blocks[other]);
        blocks[i].is_tracked = own_s <= 0 || MAX(own_s, around_s) < CHANCE_PERSON_S;
    }
}

ThrongTrackCoverage *throng_track_coverage_new(const ThrongMeasureInput *input) {
    int slices = (int)fmax(round(BLOCK_S / input->field->slice_s), 1);
    int count = MAX((throng_field_slices(input->field) + slices - 1) / slices, 1);
    int places = input->site->zone_count + input->site->line_count;
    ThrongTrackCoverage *coverage = g_new(ThrongTrackCoverage, 1);
    *coverage = (ThrongTrackCoverage){slices, count, g_new0(Block, (size_t)places * count)};
    if (places)
        add_up(coverage, input);
    for (int place = 0; place < places; place++)
        choose(coverage->blocks + (ptrdiff_t)place * count, count);
    return coverage;
}

bool throng_is_tracked(const ThrongMeasureInput *input, int place, double time_s) {
    const ThrongTrackCoverage *coverage = input->track_coverage;
    if (!coverage || !input->trajectories)
        return input->trajectories;
    double block = (time_s - input->field->start_s) / (coverage->slices_a_block * input->field->slice_s);
    return coverage->blocks[place * coverage->block_count + (int)CLAMP(block, 0, coverage->block_count - 1)].is_tracked;
}

double throng_tracked_time_share(const ThrongMeasureInput *input, int place) {
    int slices = throng_field_slices(input->field), tracked = 0;
    if (!input->track_coverage || !slices)
        return input->trajectories != NULL;
    for (int slice = 0; slice < slices; slice++)
        tracked += throng_is_tracked(input, place, throng_field_time(input->field, slice));
    return (double)tracked / slices;
}

void throng_track_coverage_free(ThrongTrackCoverage *coverage) {
    if (coverage)
        g_free(coverage->blocks);
    g_free(coverage);
}
