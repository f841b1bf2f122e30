/* Measures of a crowd, observed or simulated: from its trajectories or, where there are none, from its field.
 * Whatever was not observed, or cannot be told, is NaN. */
#pragma once

#include "core/field.h"
#include "core/files/spill.h"
#include "core/settings.h"
#include "core/site.h"
#include "core/tracks.h"
#include "measure/alerts.h"

enum {
    THRONG_SERVICE_LEVELS = 6, /* A to F */
    THRONG_DIAGRAM_BINS = 60,  /* the last holds every higher density too */
};

#define THRONG_DIAGRAM_BIN_PER_M2 0.25

typedef struct {
    double speed_window_s;
    double dead_band_m;
    double voronoi_radius_m;
    double flow_interval_s;
} ThrongMeasureSettings;

/* To be listed under "measures". */
extern const ThrongSetting throng_measure_settings[];
ThrongMeasureSettings throng_measure_defaults(void);

/* An area at one moment. */
typedef struct {
    double time_s;
    float people;
    float density;                        /* people/m²: classic in a zone; in the whole view, that around its people */
    float speed;                          /* m/s: the mean over the people */
    float voronoi_density, voronoi_speed; /* only in a zone, and from trajectories */
    float peak_density;                   /* the highest local density in the area */
    float pressure;                       /* 1/s²: the highest in the area; NaN where there is no crowd to have one */
} ThrongAreaSample;

/* One step of density in the fundamental diagram. */
typedef struct {
    double seconds; /* spent at this density (in the whole view, person-seconds); 0 leaves the rest NaN */
    double density, speed_m_s, speed_sd_m_s;
    double flow_per_m_s;
} ThrongDiagramBin;

/* The whole view, or a zone. */
typedef struct {
    char *name;
    double area_m2;       /* NaN for the whole view */
    double seen_share;    /* of a zone's area; its figures are for that part, and unknown if it is too small */
    double tracked_share; /* of the time in which a zone is measured from trajectories, and not from the field */
    int sample_count;
    double people_mean, density_mean, speed_mean_m_s;
    double density_peak, density_peak_time_s;
    double pressure_peak;
    double service_shares[THRONG_SERVICE_LEVELS]; /* of the observed time */
    double visits, whole_visits;                  /* NaN for the whole view, like the dwell times */
    double dwell_mean_s, dwell_median_s, dwell_longest_s;
    ThrongDiagramBin diagram[THRONG_DIAGRAM_BINS];
} ThrongArea;

typedef struct {
    int zone; /* an index into the site's */
    int id;
    double enter_s, leave_s;
    bool whole; /* false if the track begins or ends in the zone, so that the stay may have been longer */
} ThrongVisit;

/* One person's passage over a line. The field has no ids or frames: its crossings mark each whole person of flux. */
typedef struct {
    int line; /* an index into the site's */
    int id, frame;
    bool forward;
    double time_s;
    /* When they left the dead band. Unlike the time, that is sharp for someone who stood on the line. */
    double cleared_s;
    bool from_field;
} ThrongCrossing;

/* A track that begins within a line's dead band, or is there when the run ends. Another run of the same camera may know
 * the rest of that person's passage. */
typedef struct {
    int line;
    double along;     /* where they stand, as a share of the line's length */
    int from, to;     /* the sides by which they came and left: -1 is left, 1 is right, and 0 is not seen */
    double cleared_s; /* when they left, if they did */
    bool is_counted;  /* as a crossing, by the side that they were on when the run began */
} ThrongLineWait;

/* A line over one interval of time. */
typedef struct {
    double start_s, end_s;
    double forward, backward; /* people */
    double flow_per_s;        /* in both directions, over the observed part of the interval */
} ThrongLineSample;

typedef struct {
    char *name;
    double length_m;
    double forward, backward;           /* over the run; NaN if the line cannot be observed */
    double flow_per_s, peak_flow_per_s; /* in both directions: over the observed time, and in the busiest interval */
    double flow_in_use_per_s;           /* from the first crossing to the last */
    double observed_share;              /* of the time */
    double tracked_share;               /* as for a zone */
    int unfinished; /* tracks that begin or end within the dead band, and so may be passages not counted */
    const ThrongCrossing *crossings; /* by time: counting along them gives N(t) */
    int crossing_count;
    ThrongLineSample *samples;
    int sample_count;
} ThrongLineCount;

/* A value for each cell of the field's grid. */
typedef struct {
    ThrongGrid grid;
    float *density, *peak_density; /* local density: the mean over the observed time, and the highest */
    float *speed;                  /* the mean over everyone who passed */
    float *pressure;               /* the highest */
} ThrongMeasureMaps;

typedef struct ThrongMeasures {
    bool from_tracks;  /* at least at some place and time */
    ThrongArea *areas; /* the whole view, a sample a slice; then the site's zones, a sample a frame or a slice */
    int area_count;
    ThrongLineCount *lines; /* as in the site */
    int line_count;
    ThrongMeasureMaps maps;
    double density_peak, density_peak_time_s; /* the highest local density of the run */
    ThrongPoint density_peak_at;
    GArray *crossings; /* of ThrongCrossing, by line and time */
    GArray *waits;     /* of ThrongLineWait */
    GArray *visits;    /* of ThrongVisit, by id; empty without trajectories */
    ThrongSpill *view_samples, *zone_samples;
} ThrongMeasures;

typedef struct {
    const ThrongField *field;         /* also says which times were observed */
    const ThrongTracks *trajectories; /* or NULL */
    const ThrongSite *site;
    double start_s, end_s; /* from the first frame until the last is over */
    bool through_camera;   /* only the field's cells in view were observed; otherwise the whole site was */
    double most_per_m2;    /* that the floor is known to hold; 0 if nothing is known */
    ThrongMeasureSettings settings;
    ThrongAlertSettings alert_settings;
    const struct ThrongTrackCoverage *track_coverage; /* leave it NULL: throng_measure finds it */
} ThrongMeasureInput;

void throng_measures_free(ThrongMeasures *measures);

ThrongAreaSample throng_measures_sample(const ThrongMeasures *measures, int area, int index);

/* Fruin's level of service for walkways: 0 for A to 5 for F; -1 for NaN. */
int throng_service_level(double density);
/* The highest density of a level; infinite for F. */
double throng_service_limit(int level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongMeasures, throng_measures_free)
