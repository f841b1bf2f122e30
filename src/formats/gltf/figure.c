#include "formats/gltf/figure.h"

#include "core/random.h"

enum {
    SIDES = 8,
    MOST_RINGS = 16, /* of a tube */
};

/* data/human.json, embedded at build time. */
extern const char throng_human_json[];

/* Clothes stand off the limbs by this much. */
static const double EASE_M = 0.01;

typedef enum {
    SKIN,
    HAIR,
    TOP,
    SLEEVE,
    TROUSERS,
    SHOES,
    PAINTS
} Paint;

typedef struct {
    const char *trunk; /* the key of its table */
    double hair_m;     /* how far it hangs below the crown */
} Build;

static const Build BUILDS[] = {{"mans_trunk", 0.17}, {"womans_trunk", 0.36}};

/* Limbs swing in the plane of the walk, so a joint is a point in it: x ahead, and y up. Angles are in radians. */
typedef struct {
    double hip_m, lean;
    ThrongPoint ankles[2]; /* left, right */
    double toes[2];        /* how far they point up */
    double swings[2], elbow;
} Pose;

static const Pose STANDING = {0.914, 0, {{0, 0.08}, {0, 0.08}}, {0, 0}, {-0.04, -0.04}, 0.18};
/* The first half of each stride; the second is its mirror image. */
static const Pose STRIDES[2][2] = {
    {{0.86, 0.04, {{0.32, 0.095}, {-0.4, 0.16}}, {0.3, -0.65}, {-0.42, 0.3}, 0.35},
     {0.903, 0.03, {{-0.04, 0.08}, {-0.12, 0.23}}, {0, -0.6}, {-0.06, -0.06}, 0.3}},
    {{0.9, 0.18, {{0.4, 0.22}, {-0.58, 0.4}}, {0.2, -1.3}, {-0.95, 0.45}, 1.5},
     {0.85, 0.18, {{-0.06, 0.08}, {-0.2, 0.46}}, {0, -1.1}, {-0.3, -0.2}, 1.45}},
};

/* A cross-section of a limb. A ring's paint holds from it to the next. */
typedef struct {
    ThrongPoint at;
    double aside_m; /* to the figure's left */
    double wide_m, deep_m;
    Paint paint;
} Ring;

typedef struct {
    GArray *vertices, *paints, *indices;
} Body;

static Body body_new(void) {
    return (Body){g_array_new(FALSE, FALSE, sizeof(ThrongVertex)), g_array_new(FALSE, FALSE, sizeof(Paint)),
                  g_array_new(FALSE, FALSE, sizeof(guint32))};
}

static void body_clear(Body *body) {
    g_array_unref(body->vertices);
    g_array_unref(body->paints);
    g_array_unref(body->indices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Body, body_clear)

static void add_ring(Body *body, Ring ring, ThrongPoint along, Paint paint) {
    for (int side = 0; side < SIDES; side++) {
        double angle = 2 * M_PI * (side + 0.5) / SIDES, across = ring.deep_m * sin(angle);
        ThrongVertex vertex = {(float)(ring.aside_m + ring.wide_m * cos(angle)), (float)(ring.at.y - along.x * across),
                               (float)(ring.at.x + along.y * across)};
        g_array_append_val(body->vertices, vertex);
        g_array_append_val(body->paints, paint);
    }
}

static void add_triangle(Body *body, guint32 a, guint32 b, guint32 c) {
    g_array_append_vals(body->indices, (guint32[]){a, b, c}, 3);
}

/* A closed skin over the rings, each square to the line through its neighbours. */
static void add_tube(Body *body, const Ring *rings, int count) {
    guint32 first = body->vertices->len;
    for (int i = 0; i < count; i++) {
        ThrongPoint along = throng_direction(throng_subtract(rings[MIN(i + 1, count - 1)].at, rings[MAX(i - 1, 0)].at));
        guint32 own = body->vertices->len;
        add_ring(body, rings[i], along, rings[MAX(i - 1, 0)].paint);
        for (guint32 side = 0; i && side < SIDES; side++) {
            guint32 next = (side + 1) % SIDES;
            add_triangle(body, own - SIDES + side, own + side, own + next);
            add_triangle(body, own - SIDES + side, own + next, own - SIDES + next);
        }
        if (i && rings[i].paint != rings[i - 1].paint)
            add_ring(body, rings[i], along, rings[i].paint);
    }
    for (guint32 side = 1, last = body->vertices->len - SIDES; side + 1 < SIDES; side++) {
        add_triangle(body, first, first + side, first + side + 1);
        add_triangle(body, last, last + side + 1, last + side);
    }
}

/* `ahead` and `up` from a joint, in a frame that is tipped back by `angle`. */
static ThrongPoint from_joint(ThrongPoint joint, double angle, double ahead, double up) {
    return throng_add(joint, (ThrongPoint){ahead * cos(angle) - up * sin(angle), ahead * sin(angle) + up * cos(angle)});
}

static double joint_m(const json_t *human, const char *name) {
    return json_number_value(json_object_get(json_object_get(human, "joint_heights_m"), name));
}

static double cell(const json_t *table, size_t row, size_t column) {
    return json_number_value(json_array_get(json_array_get(table, row), column));
}

/* A limb's three joints: their heights at rest, and where the pose puts them. */
typedef struct {
    double heights_m[3];
    ThrongPoint at[3];
} Limb;

static ThrongPoint on_limb(const Limb *limb, double height_m) {
    int bone = height_m < limb->heights_m[1];
    double share = (limb->heights_m[bone] - height_m) / (limb->heights_m[bone] - limb->heights_m[bone + 1]);
    return throng_between(limb->at[bone], limb->at[bone + 1], share);
}

static void add_leg(Body *body, const json_t *human, const Pose *pose, int side) {
    const json_t *rows = json_object_get(human, "leg"), *soles = json_object_get(human, "shoe");
    Limb limb = {{joint_m(human, "hip"), joint_m(human, "knee"), joint_m(human, "ankle")},
                 {{0, pose->hip_m}, {0, 0}, pose->ankles[side]}};
    double thigh = limb.heights_m[0] - limb.heights_m[1], shin = limb.heights_m[1] - limb.heights_m[2];
    ThrongPoint ankle = limb.at[2], reach = throng_subtract(ankle, limb.at[0]);
    double length = fmin(throng_length(reach), thigh + shin), toe = pose->toes[side];
    double bend = acos(fmin((thigh * thigh + length * length - shin * shin) / (2 * thigh * length), 1));
    limb.at[1] = from_joint(limb.at[0], atan2(reach.x, -reach.y) + bend, 0, -thigh);
    double aside = (side ? -1 : 1) * json_number_value(json_object_get(human, "hip_aside_m"));
    Ring leg[MOST_RINGS];
    int count = 0;
    for (size_t row = 0; row < json_array_size(rows) && count < MOST_RINGS; row++)
        if (cell(rows, row, 3) >= 1)
            leg[count++] = (Ring){on_limb(&limb, fmax(cell(rows, row, 0), limb.heights_m[2])), aside,
                                  cell(rows, row, 1), cell(rows, row, 1) + EASE_M, TROUSERS};
    double sole = STANDING.ankles[0].y, wide = cell(soles, 2, 1), tip = cell(soles, 2, 2), heel = cell(soles, 2, 3);
    const Ring shoe[] = {{from_joint(ankle, toe, heel, 0.043 - sole), aside, 0.75 * wide, 0.043, SHOES},
                         {from_joint(ankle, toe, 0.04, 0.048 - sole), aside, wide, 0.052, SHOES},
                         {from_joint(ankle, toe, tip, 0.022 - sole), aside, 0.75 * wide, 0.023, SHOES}};
    add_tube(body, leg, count);
    add_tube(body, shoe, G_N_ELEMENTS(shoe));
}

/* Where the pose puts the point that, at rest, is `ahead` of the spine at that height. */
static ThrongPoint on_spine(const json_t *human, const Pose *pose, double ahead, double height_m) {
    return from_joint((ThrongPoint){0, pose->hip_m}, -pose->lean, ahead, height_m - joint_m(human, "hip"));
}

/* The half width of the trunk's widest row between two heights. */
static double widest(const json_t *trunk, double from_m, double to_m) {
    double most = 0;
    for (size_t row = 0; row < json_array_size(trunk); row++)
        most = cell(trunk, row, 0) >= from_m && cell(trunk, row, 0) <= to_m ? fmax(most, cell(trunk, row, 1)) : most;
    return most;
}

/* From the shoulder down, and outwards enough to clear the hips. */
static void add_arm(Body *body, const json_t *human, const Build *build, const Pose *pose, int side) {
    const json_t *rows = json_object_get(human, "arm"), *trunk = json_object_get(human, build->trunk);
    double swing = pose->swings[side], sign = side ? -1 : 1;
    double top = joint_m(human, "shoulder"), elbow = joint_m(human, "elbow"), wrist = joint_m(human, "wrist");
    double aside = sign * widest(trunk, elbow, top), clear = sign * (widest(trunk, 0, top) + 0.035);
    Limb limb = {{top, elbow, wrist}, {on_spine(human, pose, -0.012, top)}};
    limb.at[1] = from_joint(limb.at[0], swing, 0, elbow - top);
    limb.at[2] = from_joint(limb.at[1], swing + pose->elbow, 0, wrist - elbow);
    Ring arm[MOST_RINGS] = {{on_limb(&limb, top + 0.025), aside - sign * 0.02, 0.025, 0.035, TOP}};
    int count = 1;
    for (size_t row = MIN(json_array_size(rows), MOST_RINGS - 3); row-- > 0;) {
        double height = cell(rows, row, 0), radius = cell(rows, row, 1),
               outwards = fmin((top - height) / (top - elbow), 1);
        Paint paint = height < wrist ? SKIN : outwards > 0.6 ? SLEEVE : TOP;
        arm[count++] =
            (Ring){on_limb(&limb, height), aside + outwards * (clear - aside), radius, radius + EASE_M / 2, paint};
    }
    arm[count++] = (Ring){on_limb(&limb, wrist - 0.07), clear, 0.022, 0.043, SKIN};
    arm[count++] = (Ring){on_limb(&limb, wrist - 0.15), clear - sign * 0.01, 0.012, 0.022, SKIN};
    add_tube(body, arm, count);
}

/* A row of the trunk or the skull. */
static Ring section(const json_t *human, const Pose *pose, const json_t *table, size_t row, Paint paint) {
    double front = cell(table, row, 2), back = cell(table, row, 3);
    return (Ring){on_spine(human, pose, (front + back) / 2, cell(table, row, 0)), 0, cell(table, row, 1),
                  (front - back) / 2, paint};
}

static void add_trunk(Body *body, const json_t *human, const Build *build, const Pose *pose) {
    const json_t *rows = json_object_get(human, build->trunk);
    Ring trunk[MOST_RINGS] = {0};
    int count = (int)MIN(json_array_size(rows), MOST_RINGS - 1);
    for (int row = 0; row < count; row++) {
        double height = cell(rows, row, 0);
        trunk[row] = section(human, pose, rows, row,
                             height < joint_m(human, "hip") + 0.05 ? TROUSERS
                             : height < joint_m(human, "neck")     ? TOP
                                                                   : SKIN);
    }
    /* The seat curves in between the legs. */
    trunk[0].wide_m *= 0.6;
    trunk[0].deep_m *= 0.5;
    trunk[count] = (Ring){on_spine(human, pose, -0.008, joint_m(human, "skull")), 0, 0.05, 0.052, SKIN};
    add_tube(body, trunk, count + 1);
}

static void add_head(Body *body, const json_t *human, const Build *build, const Pose *pose) {
    const json_t *rows = json_object_get(human, "skull");
    double crown = json_number_value(json_object_get(human, "stature_m")), hair = crown - build->hair_m;
    Ring skull[MOST_RINGS];
    int count = 0;
    for (size_t row = 1; row < json_array_size(rows) && count < MOST_RINGS; row++)
        if (cell(rows, row, 4) >= 2)
            skull[count++] = section(human, pose, rows, row, cell(rows, row, 0) > crown - 0.06 ? HAIR : SKIN);
    const Ring mane[] = {{on_spine(human, pose, 0.004 - 0.4 * build->hair_m, hair), 0, 0.064, 0.04, HAIR},
                         {on_spine(human, pose, -0.042, crown - 0.12), 0, 0.085, 0.08, HAIR},
                         {on_spine(human, pose, -0.028, crown - 0.05), 0, 0.082, 0.086, HAIR},
                         {on_spine(human, pose, -0.018, crown - 0.006), 0, 0.045, 0.05, HAIR}};
    const Ring nose[] = {{on_spine(human, pose, 0.085, crown - 0.155), 0, 0.017, 0.026, SKIN},
                         {on_spine(human, pose, 0.081, crown - 0.1), 0, 0.006, 0.008, SKIN}};
    add_tube(body, skull, count);
    add_tube(body, mane, G_N_ELEMENTS(mane));
    add_tube(body, nose, G_N_ELEMENTS(nose));
    for (int side = -1; side <= 1; side += 2) {
        const Ring eye[] = {{on_spine(human, pose, 0.074, crown - 0.105), side * 0.031, 0.012, 0.007, HAIR},
                            {on_spine(human, pose, 0.087, crown - 0.105), side * 0.031, 0.012, 0.007, HAIR}};
        add_tube(body, eye, G_N_ELEMENTS(eye));
    }
}

static Body body_of(const Build *build, const Pose *pose) {
    g_autoptr(json_t) human = json_loads(throng_human_json, 0, NULL);
    Body body = body_new();
    add_trunk(&body, human, build, pose);
    add_head(&body, human, build, pose);
    for (int side = 0; side < 2; side++) {
        add_leg(&body, human, pose, side);
        add_arm(&body, human, build, pose, side);
    }
    return body;
}

static Pose pose_of(int index) {
    Pose pose = STRIDES[index / THRONG_STRIDE_POSES][index % 2], mirrored = pose;
    for (int side = 0; side < 2; side++) {
        mirrored.ankles[side] = pose.ankles[1 - side];
        mirrored.toes[side] = pose.toes[1 - side];
        mirrored.swings[side] = pose.swings[1 - side];
    }
    return index % THRONG_STRIDE_POSES < 2 ? pose : mirrored;
}

static ThrongVertex minus(ThrongVertex a, ThrongVertex b) {
    return (ThrongVertex){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* The mean of the faces round each vertex, by area. The caller frees them. */
static ThrongVertex *normals_of(const Body *body) {
    const ThrongVertex *at = (const ThrongVertex *)body->vertices->data;
    const guint32 *corners = (const guint32 *)body->indices->data;
    ThrongVertex *normals = g_new0(ThrongVertex, body->vertices->len);
    for (guint i = 0; i < body->indices->len; i++) {
        const guint32 *face = corners + i / 3 * 3;
        ThrongVertex u = minus(at[face[1]], at[face[0]]), v = minus(at[face[2]], at[face[0]]);
        ThrongVertex inward = {u.z * v.y - u.y * v.z, u.x * v.z - u.z * v.x, u.y * v.x - u.x * v.y};
        normals[corners[i]] = minus(normals[corners[i]], inward);
    }
    for (ThrongVertex *n = normals; n < normals + body->vertices->len; n++) {
        float length = sqrtf(n->x * n->x + n->y * n->y + n->z * n->z);
        *n = (ThrongVertex){n->x / length, n->y / length, n->z / length};
    }
    return normals;
}

/* Its positions and normals; as differences from those of `rest`, if that is given. */
static json_t *store_shape(ThrongGlb *glb, const Body *body, const Body *rest) {
    int count = (int)body->vertices->len;
    g_autofree ThrongVertex *at = g_memdup2(body->vertices->data, count * sizeof *at), *normals = normals_of(body);
    g_autofree ThrongVertex *rest_normals = rest ? normals_of(rest) : NULL;
    for (int i = 0; rest && i < count; i++) {
        at[i] = minus(at[i], g_array_index(rest->vertices, ThrongVertex, i));
        normals[i] = minus(normals[i], rest_normals[i]);
    }
    int positions = throng_glb_store(glb, THRONG_GLB_VERTICES, at, count, 3);
    return json_pack("{si si}", "POSITION", positions, "NORMAL",
                     throng_glb_store(glb, THRONG_GLB_VERTICES, normals, count, 3));
}

/* A primitive without its colours. */
static json_t *store_build(ThrongGlb *glb, const Build *build, const Body *rest, int poses, int material) {
    json_t *attributes = store_shape(glb, rest, NULL), *targets = poses ? json_array() : NULL;
    for (int i = 0; i < poses; i++) {
        Pose pose = pose_of(i);
        g_auto(Body) posed = body_of(build, &pose);
        json_array_append_new(targets, store_shape(glb, &posed, rest));
    }
    return json_pack("{so si si so*}", "attributes", attributes, "material", material, "indices",
                     throng_glb_store(glb, THRONG_GLB_INDICES, rest->indices->data, (int)rest->indices->len, 1),
                     "targets", targets);
}

static json_t *painted(ThrongGlb *glb, const json_t *bare, const Body *body, const unsigned *colours) {
    int count = (int)body->paints->len;
    g_autofree guint16 *values = g_new(guint16, 4 * count);
    for (int i = 0; i < 4 * count; i++) {
        unsigned colour = colours[g_array_index(body->paints, Paint, i / 4)];
        values[i] = (guint16)lround(G_MAXUINT16 * (i % 4 < 3 ? throng_glb_channel(colour, i % 4) : 1));
    }
    json_t *primitive = json_deep_copy(bare);
    json_object_set_new(json_object_get(primitive, "attributes"), "COLOR_0",
                        json_integer(throng_glb_store(glb, THRONG_GLB_COLOURS, values, count, 4)));
    return primitive;
}

static void dress(int look, unsigned *colours) {
    static const unsigned SKINS[] = {0xF0C8A8, 0xDDA883, 0xB98058, 0x8A5738, 0x5E3B27};
    static const unsigned HAIRS[] = {0x1C1714, 0x33241A, 0x1C1714, 0x5C3D24, 0xB8924F, 0x9A9792};
    static const unsigned TOPS[] = {0xB33A3A, 0x2F5D9B, 0xE8E4DA, 0x3F7A56, 0xD9A441, 0x30343B, 0x7B4F8F,
                                    0x8FB4D6, 0xC96F3B, 0x777D85, 0xD68FA0, 0x1F6F78, 0x6B2737};
    static const unsigned LEGS[] = {0x27364F, 0x22242A, 0x46618A, 0x8A7A5C, 0x4A4D52};
    ThrongRandom random = throng_random_new(0, look);
    size_t skin = throng_random_bits(&random) % G_N_ELEMENTS(SKINS);
    colours[SKIN] = SKINS[skin];
    colours[HAIR] = HAIRS[throng_random_bits(&random) % (skin < 2 ? G_N_ELEMENTS(HAIRS) : 3)];
    colours[TOP] = TOPS[look % G_N_ELEMENTS(TOPS)];
    colours[SLEEVE] = colours[throng_random_bits(&random) % 3 ? TOP : SKIN];
    colours[TROUSERS] = LEGS[throng_random_bits(&random) % G_N_ELEMENTS(LEGS)];
    colours[SHOES] = throng_random_bits(&random) % 3 ? 0x241E1B : 0xDDDAD4;
}

int throng_figure_add_people(ThrongGlb *glb, int looks) {
    int material = throng_glb_material(glb, "person", 0xFFFFFF, false), builds = G_N_ELEMENTS(BUILDS);
    int first = (int)json_array_size(json_object_get(glb->json, "meshes"));
    for (int build = 0; build < MIN(builds, looks); build++) {
        g_auto(Body) rest = body_of(&BUILDS[build], &STANDING);
        g_autoptr(json_t) bare = store_build(glb, &BUILDS[build], &rest, THRONG_FIGURE_POSES, material);
        for (int look = build; look < looks; look += builds) {
            unsigned colours[PAINTS];
            dress(look, colours);
            g_autofree char *name = g_strdup_printf("figure %d", look + 1);
            throng_glb_add(glb, "meshes",
                           json_pack("{ss s[o] s{s[ssssssss]}}", "name", name, "primitives",
                                     painted(glb, bare, &rest, colours), "extras", "targetNames", "walk1", "walk2",
                                     "walk3", "walk4", "run1", "run2", "run3", "run4"));
        }
    }
    return first;
}

int throng_figure_add_robot(ThrongGlb *glb) {
    static const unsigned COLOURS[PAINTS] = {0xDDE2E8, 0x2A8FD0, 0xDDE2E8, 0x555C66, 0xAAB2BC, 0x333840};
    g_auto(Body) body = body_of(BUILDS, &STANDING);
    g_autoptr(json_t) bare = store_build(glb, BUILDS, &body, 0, throng_glb_material(glb, "robot", 0xFFFFFF, false));
    return throng_glb_add(glb, "meshes",
                          json_pack("{ss s[o]}", "name", "robot", "primitives", painted(glb, bare, &body, COLOURS)));
}
