#include "flow/paths/claims.h"

#include "flow/paths/jam.h"
#include "flow/paths/particles.h"
#include "flow/segments/segments.h"

enum {
    SHARING_ROUNDS = 3,
    LABELS = THRONG_MOST_SEGMENTS + 1
};

/* A track claims the ground this far to either side, for people who head within this cosine of it. */
static const double CLAIM_M = 1.5, SAME_WAY = 0.25;
static const double LEAST_PORTION = 0.05;
/* People who are slower than this have no heading of their own in a jam. */
static const double WALKING_M_S = 0.2;
/* A cell that is empty for longer forgets which flow walked into it. */
static const double LONGEST_VACANCY_S = 3;
/* People who stood in a cell before any flow came are bystanders, and are remembered for about this long. A flow that
 * passes through them does not take them in, unless it brings this many times as many. */
static const double BYSTANDER_MEMORY_S = 10, OUTNUMBERING = 3;

/* A flow's hold on one cell. */
typedef struct {
    float density; /* its share of the flow's tracks */
    float x, y;    /* their mean heading */
} Claim;

/* Who last walked in a cell. */
typedef struct {
    int flow;       /* one more than its index; 0 for none */
    int last_slice; /* in which anyone was there */
    float bystanders;
} Occupant;

struct ThrongClaims {
    const ThrongField *field;
    const GArray *bundles;
    int flow_count;
    Claim *claims; /* by cell, then flow */
    Occupant *occupants;
    GArray *parcels, *likelihoods;
};

static Claim *claim_of(const ThrongClaims *claims, int cell, int flow) {
    return &claims->claims[(size_t)cell * claims->flow_count + flow];
}

static double claim_around(ThrongClaims *claims, int flow, ThrongPathPoint station, double weight, double radius) {
    const ThrongGrid *grid = &claims->field->grid;
    ThrongPoint at = throng_scale(throng_subtract(station.at, grid->origin), 1 / grid->cell_m);
    double cells = radius / grid->cell_m, total = 0;
    for (int y = (int)MAX(0, at.y - cells); y < MIN(grid->rows, at.y + cells); y++) {
        for (int x = (int)MAX(0, at.x - cells); x < MIN(grid->columns, at.x + cells); x++) {
            double nearness = 1 - (throng_square(x + 0.5 - at.x) + throng_square(y + 0.5 - at.y)) / (cells * cells);
            float share = (float)(weight * MAX(0, nearness));
            Claim *claim = claim_of(claims, y * grid->columns + x, flow);
            claim->density += share;
            claim->x += share * (float)station.heading.x;
            claim->y += share * (float)station.heading.y;
            total += share;
        }
    }
    return total;
}

static void claim_ground(ThrongClaims *claims, int flow, double step_m) {
    const GPtrArray *tracks = g_array_index(claims->bundles, ThrongBundle, flow).members;
    double total = 0, radius = MAX(CLAIM_M, 1.5 * MAX(step_m, claims->field->grid.cell_m));
    for (guint i = 0; i < tracks->len; i++) {
        const ThrongTrail *track = tracks->pdata[i];
        for (int k = 0; k < track->count; k++)
            total += claim_around(claims, flow, track->stations[k], track->weight / track->count, radius);
    }
    for (int cell = 0; cell < throng_grid_size(&claims->field->grid); cell++) {
        Claim *claim = claim_of(claims, cell, flow);
        float length = hypotf(claim->x, claim->y);
        *claim =
            length > 0 ? (Claim){(float)(claim->density / total), claim->x / length, claim->y / length} : (Claim){0};
    }
}

ThrongClaims *throng_claims_new(const ThrongField *field, const GArray *bundles, double step_m) {
    ThrongClaims *claims = g_new(ThrongClaims, 1);
    *claims = (ThrongClaims){
        .field = field,
        .bundles = bundles,
        .flow_count = (int)bundles->len,
        .claims = g_new0(Claim, (size_t)throng_grid_size(&field->grid) * bundles->len + 1),
        .occupants = g_new0(Occupant, throng_grid_size(&field->grid)),
        .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
        .likelihoods = g_array_new(FALSE, FALSE, sizeof(float)),
    };
    for (int flow = 0; flow < claims->flow_count; flow++)
        claim_ground(claims, flow, step_m);
    return claims;
}

void throng_claims_free(ThrongClaims *claims) {
    if (!claims)
        return;
    g_free(claims->claims);
    g_free(claims->occupants);
    g_array_unref(claims->parcels);
    g_array_unref(claims->likelihoods);
    g_free(claims);
}

static ThrongPoint velocity_of(const ThrongParcel *parcel) {
    return (ThrongPoint){parcel->vx, parcel->vy};
}

/* Gives the velocity of a segment that walks to those of its people who seem to stand, or to go another way. */
static void follow_segments(ThrongParcel *parcels, size_t count) {
    ThrongPoint means[LABELS] = {{0}};
    double people[LABELS] = {0};
    for (const ThrongParcel *parcel = parcels; parcel < parcels + count; parcel++)
        means[parcel->segment] = throng_between(means[parcel->segment], velocity_of(parcel),
                                                parcel->people / (people[parcel->segment] += parcel->people));
    for (ThrongParcel *parcel = parcels; parcel < parcels + count; parcel++) {
        ThrongPoint mean = means[parcel->segment], own = velocity_of(parcel);
        bool agrees =
            throng_parcel_moves(parcel) && throng_dot(own, mean) > SAME_WAY * throng_length(own) * throng_length(mean);
        if (parcel->segment && !agrees && throng_length(mean) >= WALKING_M_S) {
            parcel->vx = (float)mean.x;
            parcel->vy = (float)mean.y;
        }
    }
}

/* The flow in whose jam the parcel's people stand, or -1. */
static int jammed_flow(const ThrongClaims *claims, const ThrongParcel *parcel, int cell, int slice, ThrongJams *jams) {
    Occupant *occupant = &claims->occupants[cell];
    double elapsed_s = (slice - occupant->last_slice) * claims->field->slice_s;
    occupant->flow = elapsed_s > LONGEST_VACANCY_S ? 0 : occupant->flow;
    occupant->bystanders *= (float)(BYSTANDER_MEMORY_S / (BYSTANDER_MEMORY_S + elapsed_s));
    if (!occupant->flow && !throng_parcel_moves(parcel))
        occupant->bystanders = MAX(occupant->bystanders, parcel->people);
    occupant->last_slice = slice;
    bool jammed =
        occupant->flow && throng_length(velocity_of(parcel)) < WALKING_M_S && throng_jams_hold(jams, parcel->at);
    return jammed ? occupant->flow - 1 : -1;
}

/* Returns whether the parcel's people move or are jammed. */
static bool find_likelihoods(const ThrongClaims *claims, const ThrongParcel *parcel, int slice, ThrongJams *jams,
                             float *likelihoods) {
    int cell = throng_grid_cell(&claims->field->grid, parcel->at);
    int jammed = cell < 0 ? -1 : jammed_flow(claims, parcel, cell, slice, jams);
    bool moves = throng_parcel_moves(parcel);
    float speed = sqrtf(parcel->vx * parcel->vx + parcel->vy * parcel->vy);
    for (int flow = 0; flow < claims->flow_count; flow++) {
        likelihoods[flow] = (float)(flow == jammed);
        if (jammed >= 0 || !moves || cell < 0)
            continue;
        const Claim *claim = claim_of(claims, cell, flow);
        float agreement = (claim->x * parcel->vx + claim->y * parcel->vy) / speed - (float)SAME_WAY;
        likelihoods[flow] = agreement > 0 ? claim->density * agreement * agreement * agreement * agreement : 0;
    }
    return moves || jammed >= 0;
}

/* A parcel's portion for each flow; all 0 if no flow claims it. */
static void share_out(const float *likelihoods, const double *fullness, int count, double *portions) {
    double total = 0;
    for (int flow = 0; flow < count; flow++)
        total += portions[flow] = likelihoods[flow] * fullness[flow];
    double least = LEAST_PORTION * total;
    for (int flow = 0; flow < count; flow++) {
        total -= portions[flow] < least ? portions[flow] : 0;
        portions[flow] = portions[flow] < least ? 0 : portions[flow];
    }
    for (int flow = 0; flow < count && total > 0; flow++)
        portions[flow] /= total;
}

/* A member's speed is that along the flow's way there: sway and noise would add to the plain speed. */
static void enlist(ThrongClaims *claims, const ThrongParcel *parcel, const double *portions, GArray *list) {
    int cell = throng_grid_cell(&claims->field->grid, parcel->at), largest = 0;
    for (int flow = 0; flow < claims->flow_count; flow++) {
        if (!(portions[flow] > 0))
            continue;
        const Claim *claim = claim_of(claims, cell, flow);
        ThrongPoint heading = {claim->x, claim->y};
        ThrongMember member = {parcel->at,
                               heading,
                               (float)portions[flow] * parcel->people,
                               (float)throng_dot(heading, velocity_of(parcel)),
                               flow,
                               0};
        g_array_append_val(list, member);
        largest = !largest || portions[flow] > portions[largest - 1] ? flow + 1 : largest;
    }
    if (largest && throng_length(velocity_of(parcel)) >= WALKING_M_S &&
        parcel->people > OUTNUMBERING * claims->occupants[cell].bystanders)
        claims->occupants[cell].flow = largest;
}

/* Expectation maximisation: where flows share a path, the parts that they do not share tell how full each is. */
double throng_claims_share(ThrongClaims *claims, int slice, GArray *list) {
    if (!throng_field_parcels(claims->field, slice, claims->parcels))
        return NAN;
    ThrongParcel *parcels = (ThrongParcel *)claims->parcels->data;
    size_t count = claims->parcels->len, flows = claims->flow_count;
    for (size_t i = 0; i < count; i++)
        if (isnan(parcels[i].vx))
            return NAN;
    follow_segments(parcels, count);
    g_autoptr(ThrongJams) jams = throng_jams_new(claims->field, slice);
    float *likelihoods = (float *)g_array_set_size(claims->likelihoods, count * flows + 1)->data;
    double moving = 0, fullness[LABELS][THRONG_MOST_FLOWS] = {{0}}, portions[THRONG_MOST_FLOWS] = {0};
    for (size_t i = 0; i < count; i++)
        moving += find_likelihoods(claims, &parcels[i], slice, jams, likelihoods + i * flows) ? parcels[i].people : 0;
    for (size_t i = 0; i < LABELS * flows; i++)
        fullness[i / flows][i % flows] = g_array_index(claims->bundles, ThrongBundle, i % flows).centre.weight;
    for (int round = 1; round <= SHARING_ROUNDS; round++) {
        double found[LABELS][THRONG_MOST_FLOWS] = {{0}};
        for (size_t i = 0; i < count; i++) {
            share_out(likelihoods + i * flows, fullness[parcels[i].segment], (int)flows, portions);
            for (size_t flow = 0; flow < flows; flow++)
                found[parcels[i].segment][flow] += portions[flow] * parcels[i].people;
            if (round == SHARING_ROUNDS)
                enlist(claims, &parcels[i], portions, list);
        }
        memcpy(fullness, found, sizeof found);
    }
    return moving;
}
