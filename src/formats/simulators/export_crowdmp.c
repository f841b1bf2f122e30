/* For CrowdMP and CrowdBot: a trial in which avatars replay the tracks.
 *
 * A track's file is in Unity's axes, where our (x, y) is (x, z) and y is up. The trial's own places become Unity's
 * (-x, z, y), so x is negated there. Avatars stand at the ends of their track when it is not their time, so those ends
 * lie below the ground. */
#include "formats/simulators/export.h"
#include "formats/simulators/xml.h"
#include "formats/table/number.h"

#define N THRONG_XML_NUMBER

static const double HIDDEN_M = -100, SURFACING_S = 0.01, EYE_M = 1.7;
static const char *const AVATARS[] = {"Male_Adult_01", "Female_Adult_01", "Male_Adult_03", "Female_Adult_02"};

static void put_row(FILE *file, double time_s, ThrongPoint at, double height_m) {
    throng_number_write(file, time_s, 3, ',');
    throng_number_write(file, at.x, 3, ',');
    throng_number_write(file, height_m, 0, ',');
    throng_number_write(file, at.y, 3, '\n');
}

static bool write_track(const ThrongExport *export, const ThrongTrack *track, const char *name, ThrongError *error) {
    FILE *file = throng_output_open(export->output, name, error);
    if (!file)
        return false;
    double fps = throng_tracks_clock(export->tracks).fps, start_s = (track->first_frame - export->first_frame) / fps;
    put_row(file, start_s - SURFACING_S, track->at[0], HIDDEN_M);
    for (int i = 0; i < track->count; i++)
        put_row(file, start_s + i / fps, track->at[i], 0);
    put_row(file, start_s + (track->count - 1) / fps + SURFACING_S, track->at[track->count - 1], HIDDEN_M);
    return throng_output_close(export->output, name, file, error);
}

static void add_pose(ThrongXml *xml, ThrongPoint at, double height_m) {
    throng_xml_empty(xml, "Position x='%s' y='%s' z='%s'", N(-at.x), N(at.y), N(height_m));
    throng_xml_empty(xml, "Rotation x='0' y='0' z='0'");
}

static bool add_agent(ThrongXml *xml, const ThrongExport *export, const ThrongTrack *track, ThrongError *error) {
    ThrongWords name = throng_words("people/%d.csv", track->id);
    g_autofree char *path = g_build_filename(".", export->name, name.text, NULL);
    throng_xml_open(xml, "agent");
    throng_xml_open(xml, "TrialRegularAgent mesh='%s' radius='0.2'", AVATARS[(guint)track->id % G_N_ELEMENTS(AVATARS)]);
    add_pose(xml, track->at[0], HIDDEN_M);
    throng_xml_open(xml, "controlLaw");
    throng_xml_open(xml, "LawFileData timeColumn='1' xColumn='2' yColumn='3' zColumn='4'");
    throng_xml_text(xml, "dataFile", path);
    throng_xml_close(xml, 4);
    return write_track(export, track, name.text, error);
}

/* The player is a free camera at the near edge of the floor, looking across it. */
static void add_setting(ThrongXml *xml, const ThrongExport *export) {
    throng_xml_open(xml, "scene meshName='BigPlane'");
    add_pose(xml, (ThrongPoint){0, 0}, 0);
    throng_xml_text(xml, "recordingFile", "Output_{USER}_{ITT}.csv");
    throng_xml_open(xml, "endingConditions");
    throng_xml_empty(xml, "condition parameter='time' test='greater' value='%s'",
                     N((export->last_frame - export->first_frame) / throng_tracks_clock(export->tracks).fps));
    throng_xml_close(xml, 2);
    throng_xml_open(xml, "player");
    throng_xml_open(xml, "TrialCamPlayer mesh='CamPlayer' radius='0.2' in_sim='false'");
    add_pose(xml, (ThrongPoint){0, export->shift.low.y}, EYE_M);
    throng_xml_open(xml, "controlLaw");
    throng_xml_empty(xml, "LawCamControlEditor lookSpeedH='2' lookSpeedV='2' zoomSpeed='2' dragSpeed='3'");
    throng_xml_close(xml, 3);
    throng_xml_empty(xml, "robots");
}

static bool write_trial(const ThrongExport *export, ThrongError *error) {
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "Trial");
    add_setting(xml, export);
    throng_xml_open(xml, "agents");
    bool written = true;
    for (int i = 0; written && i < throng_tracks_count(export->tracks); i++) {
        ThrongTrack track = throng_export_track(export, i);
        written = !track.count || add_agent(xml, export, &track, error);
        throng_track_clear(&track);
    }
    return throng_xml_write(xml, export->output, "trial.xml", error) && written;
}

static bool write_config(const ThrongExport *export, ThrongError *error) {
    g_autofree char *order = g_build_filename(".", export->name, "order.csv", NULL);
    g_autofree char *trial = g_strdup_printf("/%s/trial.xml\n", export->name);
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "Config");
    throng_xml_open(xml, "experience currentUser='0' startingTrial='0'");
    throng_xml_text(xml, "sourceFileExperiment", order);
    throng_xml_close(xml, 1);
    throng_xml_empty(xml, "log debugLvl='1'");
    throng_xml_empty(xml, "AddOns");
    return throng_xml_write(xml, export->output, "config.xml", error) &&
           throng_output_bytes(export->output, "order.csv", trial, strlen(trial), error);
}

bool throng_export_crowdmp(const ThrongExport *export, ThrongError *error) {
    throng_export_note(export,
                       "A trial holds no walls: they come from the Unity scene that its meshName names, here the "
                       "empty BigPlane. The avatars replay their tracks and do not avoid the player.");
    return write_trial(export, error) && write_config(export, error);
}
