/* The writers of other tools' formats, behind one table. */
#pragma once

#include "core/files/output.h"
#include "core/scenario.h"
#include "core/settings.h"
#include "core/shape.h"
#include "formats/simulators/shift.h"
#include "run/run.h"

/* The strip round a Vadere topography, on which no one walks. */
#define THRONG_VADERE_BORDER_M 0.5

typedef struct {
    double radius_m;
    int trial; /* from 1 */
} ThrongExportSettings;

/* To be listed under "export". */
extern const ThrongSetting throng_export_settings[];

/* One person with nothing left to draw. Without an exit, they leave at the last waypoint unless they stay. */
typedef struct {
    int id;
    ThrongPoint at;
    double start_s, speed_m_s;
    GArray *via; /* of ThrongWaypoint; never NULL */
    int exit;
    ThrongPoint goal; /* in the exit; without one, the last waypoint or else the start */
    bool stays;
} ThrongEntrant;

/* A scenario as another simulator can take it, in the export's coordinates. Owns everything that it points to. */
typedef struct {
    ThrongShape *floor;
    GArray *exits;    /* of ThrongPoints, as in the scenario: convex, and at least a body deep */
    GArray *entrants; /* of ThrongEntrant, by their start; those who start together do not touch */
    double radius_m;
} ThrongRoster;

typedef struct {
    const char *name;               /* of the file or folder */
    const ThrongRun *run;           /* NULL if a scenario is exported */
    const ThrongScenario *scenario; /* NULL if a run is exported and the writer needs none */
    const ThrongRoster *roster;     /* for THRONG_NEEDS_ROSTER */
    const ThrongTracks *tracks;     /* for THRONG_NEEDS_TRACKS, and whenever the run has them */
    int first_frame, last_frame;    /* of the tracks, to be written */
    int trial;                      /* the scenario's, if they were simulated */
    ThrongShift shift;
    const char *record; /* of the shift */
    const ThrongOutput *output;
    GPtrArray *notes; /* of sentences for the user, to which the writer adds */
} ThrongExport;

typedef enum {
    THRONG_NEEDS_NOTHING, /* it takes a run or a scenario as it is */
    THRONG_NEEDS_SCENARIO,
    THRONG_NEEDS_ROSTER,
    THRONG_NEEDS_TRACKS,
} ThrongExportNeed;

typedef enum {
    THRONG_ORIGIN_KEPT,
    THRONG_ORIGIN_NEAR,   /* moved only if it is too far off for single precision */
    THRONG_ORIGIN_CORNER, /* below and to the left of the floor */
    THRONG_ORIGIN_MIDDLE,
} ThrongExportOrigin;

typedef bool ThrongExporter(const ThrongExport *export, ThrongError *error);

typedef struct {
    const char *name;
    ThrongExporter *write;
    ThrongExportNeed needs;
    ThrongExportOrigin origin;
    bool is_folder;
    int most_people;  /* 0: any number */
    const char *next; /* what to do with it, as a sentence; or NULL */
} ThrongExportKind;

ThrongExporter throng_export_jupedsim, throng_export_sqlite, throng_export_vadere, throng_export_menge,
    throng_export_umans, throng_export_crowdmp, throng_export_geojson, throng_export_gltf;

const ThrongExportKind *throng_export_kind(const char *name, ThrongError *error);
/* For a floor with those corners. */
ThrongShift throng_export_shift(const ThrongExportKind *kind, ThrongPoint low, ThrongPoint high);
void throng_export_note(const ThrongExport *export, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The part of a track that is to be written, which may be empty. The caller clears it. */
ThrongTrack throng_export_track(const ThrongExport *export, int index);
/* The same of a track that is loaded, which it takes over. */
ThrongTrack throng_export_cut(const ThrongExport *export, ThrongTrack track);

static inline const ThrongSite *throng_export_site(const ThrongExport *export) {
    return export->scenario ? &export->scenario->site : &export->run->site;
}

/* Of those who walk. */
ThrongSpeeds throng_roster_speeds(const ThrongRoster *roster);
/* Whatever is no floor, up to `margin_m` beyond the floor's rectangle, as anticlockwise ThrongPoints without holes. */
GArray *throng_roster_solids(const ThrongRoster *roster, double margin_m);
void throng_roster_clear(ThrongRoster *roster);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongRoster, throng_roster_clear)
