/* The stream is a chain of stages. Each sees every packet, in order, after the stages before it; different stages
 * may run at once on different packets. No stage reads another's state, so results do not depend on threads. */
#pragma once

#include "core/files/output.h"
#include "core/image.h"
#include "pipeline/audit.h"
#include "pipeline/options.h"
#include "run/run.h"

typedef struct ThrongLiveMeasures ThrongLiveMeasures;

/* The longer side of a frame that is kept for the report is no more than this. */
enum {
    THRONG_PORTRAIT_PX = 1400
};

/* What every stage may read. Pixels are working pixels: the video's divided by `shrink`. */
typedef struct {
    const ThrongOptions *options;
    int video_width, video_height;
    int width, height, shrink;
    ThrongClock clock; /* the video's nominal one */
    double step_s;     /* the usual time between packets: frames beyond about ten a second are passed over */
    bool follows;      /* whether people are followed singly */
    ThrongPerspective perspective;
    ThrongCamera camera;      /* always usable, and it knows height; it may be an estimate */
    ThrongImagePlane region;  /* the mask of what is analysed */
    ThrongPicture background; /* the empty scene, as far as the survey saw it */
    const struct ThrongModel *model;
    const ThrongOutput *output; /* for files written as the stream goes; NULL if there is no run folder */
    ThrongLiveMeasures *live;   /* is told of results as they come; only in a live stream, which has one thread */
} ThrongContext;

/* One analysed frame. Packets are reused: a stage allocates its members on first use and the stream frees them. */
typedef struct {
    int frame;
    int previous_frame; /* of the packet before; 0 in the first */
    double time_s;
    double elapsed_s;      /* since the packet before; 0 in the first */
    ThrongPicture picture; /* at the working size, and steadied */
    ThrongPicture full;    /* at the video's size, and as filmed */
    ThrongPoint shake;     /* add it to a position in `picture` to get that in the frame as filmed */
    bool unobserved;       /* the view is lost, to a change of light or a turn of the camera: draw no conclusion */
    bool after_gap;        /* frames are missing before it, or it is missing itself; it is also unobserved */
    bool is_frozen;        /* the picture has stood quite still ever since it showed much motion */
    bool has_moved;        /* it is unobserved because the camera has turned away, or is blocked */

    ThrongPicture portrait; /* as filmed, and sharp enough for the report */
    bool has_portrait;      /* about once a second */

    ThrongMotion motion;   /* from the packet before to this one, placed in this one; empty if the stage is off */
    bool has_motion;       /* false, with `motion` all zero, if it is unknown: at the start, or at too low a rate */
    ThrongImagePlane mask; /* the foreground */
    ThrongMap bodies;      /* its area in each cell, in bodies */
    ThrongMap people;      /* how many have their chest in each cell; after the audit stage, they add up to `count` */
    ThrongCountReading reading;
    ThrongCountEstimate count; /* as well as can be told without hindsight */
    ThrongAudit *audit;        /* one that has just ended, or NULL. In a live stream it is of an earlier frame. */
    GArray *detections;        /* of ThrongDetection */
} ThrongPacket;

typedef struct {
    ThrongStage account; /* whose time it is; the stage is left out if that one is skipped */
    /* May be NULL for a stage that always runs. */
    bool (*wanted)(const ThrongContext *context);
    /* Returns the stage's state. The context outlives it. A stage that only finishes has the context for its state. */
    void *(*open)(const ThrongContext *context, ThrongError *error);
    bool (*push)(void *state, ThrongPacket *packet, ThrongError *error);
    /* Hands its results to the run, in the video's pixels. Stages finish in their order. The run has its input, camera
     * and site by then, and a row of counts for every frame, with its time. May be NULL. */
    bool (*finish)(void *state, ThrongRun *run, ThrongError *error);
    void (*close)(void *state);
    /* For live streams, and may be NULL. Takes over what the stage of the stream before has learnt, whose 0 s was
     * `earlier_s` earlier. That one has had its last packet, and is yet to finish. */
    void (*inherit)(void *state, void *before, double earlier_s);
    /* Learns what it can from a later survey. */
    void (*refresh)(void *state, const struct ThrongModel *later);
} ThrongStageKind;

/* Makes the run's trajectories from its boxes, by its camera. */
bool throng_put_on_ground(ThrongRun *run, ThrongClock clock, ThrongError *error);

extern const ThrongStageKind throng_stage_steady;
extern const ThrongStageKind throng_stage_flow;
extern const ThrongStageKind throng_stage_segments;
extern const ThrongStageKind throng_stage_people;
extern const ThrongStageKind throng_stage_given;
extern const ThrongStageKind throng_stage_network;
extern const ThrongStageKind throng_stage_audit;
extern const ThrongStageKind throng_stage_track;
extern const ThrongStageKind throng_stage_ground;
extern const ThrongStageKind throng_stage_count;
extern const ThrongStageKind throng_stage_still;
