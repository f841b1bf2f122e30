/* The most that Throng takes of each kind of input. Each is far above real use, and is checked before the time or the
 * memory that it guards is spent. docs/limits.md lists them for users. */
#pragma once

/* Sizes of files that are read whole, in megabytes. */
enum {
    THRONG_MOST_SCENE_MB = 16,
    THRONG_MOST_CAMERA_MB = 4,
    THRONG_MOST_PLAN_MB = 64,
    THRONG_MOST_DXF_MB = 512,
    THRONG_MOST_SCENARIO_MB = 256, /* also each JSON file of a run */
    THRONG_MOST_STUDY_MB = 64,
    THRONG_MOST_SOUND_MB = 100,
    THRONG_MOST_NETWORK_MB = 1000,
};

/* Text, tables and JSON. */
enum {
    THRONG_MOST_LINE_MB = 1, /* in a file that is read line by line */
    THRONG_MOST_LINES = 500000000,
    THRONG_MOST_LINES_IN_ROW = 100, /* more, and a quote was left open */
    THRONG_LARGEST_WHOLE = 1000000000,
    THRONG_MOST_JSON_VALUES = 10000000,
};

/* Video. */
enum {
    THRONG_MOST_SIDE_PX = 8192,
};

/* Shapes. */
enum {
    THRONG_FURTHEST_M = 100000000, /* beyond any map grid */
    THRONG_MOST_POINTS = 10000,    /* of a polygon or a path */
    THRONG_MOST_WKT_POINTS = 100000,
    THRONG_MOST_WKT_NESTING = 16,
    THRONG_MOST_SHAPES = 1000, /* of each kind, such as zones, exits or events */
    THRONG_MOST_NAME_LETTERS = 200,
    THRONG_MOST_FEATURES = 1000000,  /* of a plan */
    THRONG_MOST_CROSSINGS = 2000000, /* pairs of its lines that may cross */
};

/* Trajectories, and the runs that are made of them. */
enum {
    THRONG_MOST_ROWS = 40000000,
    THRONG_MOST_PEOPLE = 5000000,
    THRONG_MOST_POSITIONS = 200000000, /* once gaps are filled */
    THRONG_MOST_FRAMES = 20000000,     /* from the first to the last */
    THRONG_LONGEST_RUN_S = 366 * 86400,
    THRONG_FASTEST_FPS = 10000,
    THRONG_MOST_EMPTY_FRAMES = 500000, /* past these, a file must have a position for every so many frames: */
    THRONG_MOST_FRAMES_A_POSITION = 1000,
    THRONG_MOST_ON_A_SPOT = 2000, /* people who begin in one frame and one square metre */
    THRONG_MOST_FIELD_SIDE = 4096,
    THRONG_MOST_SLICES = 100000000,
    THRONG_MOST_INFLATION = 100, /* of an array in field.npz, over the size of the file */
    THRONG_MOST_COMPARED = 400,  /* runs */
};

/* What comes with a video. */
enum {
    THRONG_MOST_BOXES = 10000, /* of detections in a frame */
    THRONG_MOST_COUNTED = 1000000,
    THRONG_MOST_SCENE_COUNTS = 1000,
    THRONG_MOST_MARKS = 200,     /* ground points */
    THRONG_MOST_ALIGNED = 10000, /* places */
    THRONG_MOST_CAMERA_ENTRIES = 5000,
    THRONG_MOST_STATED_SIDE_PX = 100000, /* of the picture that a scene or a camera was made for */
    THRONG_MOST_MASK_PIXELS = 100000000,
    THRONG_MOST_NETWORK_SIDE_PX = 4096,
};

/* Scenarios and simulations. */
enum {
    THRONG_MOST_AGENTS = 2000000,
    THRONG_MOST_CROWDS = 100000,
    THRONG_MOST_ITEMS = 1000000, /* single people, and each list of arrivals, routes or waypoints */
    THRONG_MOST_KINDS = 32,
    THRONG_MOST_LEVELS = 300,
    THRONG_MOST_STAIRS = 400,
    THRONG_MOST_GATES = 200,
    THRONG_LARGEST_GROUP = 100,
    THRONG_LONGEST_SIMULATION_S = 7 * 86400,
    THRONG_MOST_SEEDS = 10000,
    THRONG_WIDEST_FLOOR_M = 10000,
    THRONG_WIDEST_PLAN_M = 3000, /* less, so that a drawing in mm is noticed */
    THRONG_MOST_CORNERS = 10000,
    THRONG_MOST_FLOOR_CELLS = 8000000,
    THRONG_MOST_EXIT_CELLS = 400000000, /* the floor field keeps a copy of its cells for each exit */
};

/* Trials in VR. */
enum {
    THRONG_MOST_PARTICIPANTS = 2000,
    THRONG_MOST_TRIALS = 99,   /* of each */
    THRONG_MOST_SHOWN = 20000, /* people at once */
    THRONG_MOST_SPOTLIGHTS = 8,
    THRONG_MOST_POSES = 5000,   /* in a message */
    THRONG_LONGEST_NOTE = 1000, /* characters */
};

/* A study's analysis, and glTF. */
enum {
    THRONG_MOST_TRIAL_HOURS = 6,
    THRONG_MOST_SENSORS = 10000,
    THRONG_MOST_SENSOR_LIST_MB = 8,
    THRONG_MOST_MARKERS = 10000,    /* in a file whose markers are paired by their spacing */
    THRONG_MOST_GLTF_PEOPLE = 5000, /* each is a node with four channels, and importers slow down past some thousands */
    THRONG_MOST_GLTF_HOURS = 250,   /* of all people's time together */
};

/* Batches and live cameras. */
enum {
    THRONG_MOST_RECORDINGS = 200000,
    THRONG_MOST_BATCH_STEPS = 2000000, /* of time, into which its bins are cut */
    THRONG_MOST_CAMERAS = 256,         /* in one watch */
    THRONG_LONGEST_CAMERA_NAME = 100,
};
