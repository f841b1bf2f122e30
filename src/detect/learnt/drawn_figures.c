#include "detect/learnt/drawn_figures.h"

/* Draws in statures: x from the middle, y up from the ground. */
typedef struct {
    ThrongSprite sprite;
    ThrongPlace place;
    GRand *random;
} Easel;

double throng_random_normal(GRand *random) {
    guint32 bits = g_rand_int(random);
    return 2 * (((bits & 1023) + (bits >> 10 & 1023) + (bits >> 20 & 1023)) / 1023.0 - 1.5);
}

static double between(const Easel *easel, double low, double high) {
    return low + (high - low) * g_rand_int(easel->random) / (double)G_MAXUINT32;
}

static bool chance(const Easel *easel, double share) {
    return between(easel, 0, 1) < share;
}

static Easel easel_for(ThrongPlace place, double width, double height, GRand *random) {
    return (Easel){throng_sprite_new(width * place.span, height * place.height, 2), place, random};
}

/* Seen from above, an upright limb is shortened but not thinned: it is drawn round, and kept within its ends. */
static void stroke(Easel *easel, ThrongPoint from, ThrongPoint to, double radius, ThrongPaint paint) {
    ThrongPoint foot = throng_box_foot(easel->sprite.body), *ends[] = {&from, &to};
    double radius_px = radius * easel->place.span, highest = easel->sprite.body.top + radius_px;
    for (int i = 0; i < 2; i++) {
        double y = foot.y - ends[i]->y * easel->place.height;
        *ends[i] = (ThrongPoint){foot.x + ends[i]->x * easel->place.span, MAX(MIN(y, foot.y - radius_px), highest)};
    }
    throng_sprite_stroke(&easel->sprite, from, to, radius_px, paint);
}

/* The same cloth in another fall of light. */
static ThrongPaint shaded(const Easel *easel, ThrongPaint paint, double spread) {
    paint[0] = (float)MIN(16 + (paint[0] - 12) * between(easel, 1 - spread, 1 + spread), 235);
    return paint;
}

typedef struct {
    double front, side; /* how much of the body's width and of its depth face the camera */
    double toward;      /* how far down the picture a step forward goes */
    double girth, swing;
} Stance;

static void draw_legs(Easel *easel, Stance stance, ThrongOutfit outfit) {
    ThrongPaint shins = chance(easel, 0.1) ? outfit.head : outfit.legs;
    ThrongPaint shoes = chance(easel, 0.7) ? shaded(easel, outfit.legs, 0.5) : outfit.top;
    for (int side = -1; side <= 1; side += 2) {
        double step = side * stance.swing, hip = side * 0.05 * stance.front * stance.girth;
        double lift =
            (step * stance.toward > 0 ? 0 : fabs(2 * step * stance.toward)) + (side > 0 ? between(easel, 0, 0.03) : 0);
        ThrongPoint knee = {hip + stance.side * (0.5 * step + 0.02), 0.28 + lift / 2};
        ThrongPoint ankle = {hip * between(easel, 0.5, 1.3) + stance.side * step, 0.04 + lift};
        stroke(easel, (ThrongPoint){hip, 0.5}, knee, 0.052 * stance.girth, shaded(easel, outfit.legs, 0.2));
        stroke(easel, knee, ankle, 0.038 * stance.girth, shaded(easel, shins, 0.2));
        stroke(easel, (ThrongPoint){ankle.x, lift}, (ThrongPoint){ankle.x + 0.06 * stance.side, lift}, 0.028, shoes);
    }
}

static void draw_trunk(Easel *easel, Stance stance, ThrongOutfit outfit) {
    double radius = 0.072 * stance.girth, half = between(easel, 0.03, 0.055) * stance.front * stance.girth;
    double hem = chance(easel, 0.15) ? between(easel, 0.35, 0.5) : between(easel, 0.5, 0.6),
           shoulder = between(easel, 0.76, 0.79);
    for (int side = -1; side <= 1; side += 2)
        stroke(easel, (ThrongPoint){side * half * 0.9, hem}, (ThrongPoint){side * half, shoulder}, radius,
               shaded(easel, outfit.top, 0.12));
    if (chance(easel, 0.3)) {
        ThrongPoint from = {between(easel, -0.05, 0.05), between(easel, 0.55, 0.8)};
        ThrongPoint to = {between(easel, -0.05, 0.05), between(easel, 0.55, 0.8)};
        stroke(easel, from, to, between(easel, 0.01, 0.04),
               shaded(easel, chance(easel, 0.5) ? outfit.head : outfit.legs, 0.9));
    }
    for (int side = -1; side <= 1; side += 2) {
        double out = side * stance.front * (half + radius),
               swing = -side * stance.swing * stance.side * between(easel, 0, 0.8);
        ThrongPoint hand = {out * between(easel, 0.8, 1.25) + swing, between(easel, 0.45, 0.58)};
        stroke(easel, (ThrongPoint){0.8 * out, shoulder}, hand, 0.03 * stance.girth, shaded(easel, outfit.top, 0.25));
        if (chance(easel, 0.08))
            stroke(easel, hand, (ThrongPoint){hand.x * 1.2, hand.y - 0.15}, 0.055, shaded(easel, outfit.legs, 0.9));
    }
    if (chance(easel, 0.12))
        stroke(easel, (ThrongPoint){-0.1 * stance.side, 0.6}, (ThrongPoint){-0.1 * stance.side, 0.74}, 0.06,
               shaded(easel, outfit.legs, 0.5));
}

static void draw_head(Easel *easel, Stance stance, ThrongOutfit outfit) {
    double x = 0.015 * stance.side + between(easel, -0.012, 0.012), radius = between(easel, 0.048, 0.062);
    ThrongPaint hair = shaded(easel, outfit.head, 0.3);
    stroke(easel, (ThrongPoint){x, 1}, (ThrongPoint){x, chance(easel, 0.2) ? 0.85 : 0.9}, radius, hair);
    if (chance(easel, 0.5)) {
        ThrongPaint skin = {(float)MIN(hair[0] + between(easel, 10, 80), 220), 120, 138, 1};
        ThrongPoint face = {x + 0.02 * stance.side, 0.91};
        stroke(easel, face, (ThrongPoint){face.x, 0.89}, 0.7 * radius, skin);
    }
}

/* Folds and sensor noise. */
static void roughen(Easel *easel) {
    ThrongSprite *sprite = &easel->sprite;
    float amount = (float)between(easel, 0.02, 0.3);
    guint32 state = g_rand_int(easel->random);
    for (int i = 0; i < sprite->width * sprite->height; i++) {
        state = state * 1664525 + 1013904223;
        sprite->pixels[i][0] *= 1 + amount * ((float)(state >> 16) / 65536 - 0.5F);
    }
}

ThrongSprite throng_figure_person(ThrongPlace place, ThrongOutfit outfit, GRand *random) {
    Easel easel = easel_for(place, 0.64, 1, random);
    double heading = between(&easel, 0, 2 * G_PI);
    Stance stance = {fabs(cos(heading)), sin(heading), between(&easel, 0.05, 0.3) * cos(heading), 0, 0};
    stance.girth = between(&easel, 0.9, 1.3) * 1;
    stance.swing = chance(&easel, 0.2) ? 0 : 0.2 * sin(between(&easel, 0, 2 * G_PI));
    draw_legs(&easel, stance, outfit);
    draw_trunk(&easel, stance, outfit);
    draw_head(&easel, stance, outfit);
    roughen(&easel);
    throng_sprite_fit_body(&easel.sprite);
    return easel.sprite;
}

static ThrongSprite draw_vehicle(ThrongPlace place, ThrongOutfit colours, GRand *random) {
    double half = g_rand_double_range(random, 0.5, 1.8), height = g_rand_double_range(random, 0.9, 1.9);
    Easel easel = easel_for(place, 2 * half, height, random);
    ThrongPaint body = chance(&easel, 0.4) ? (ThrongPaint){(float)between(&easel, 30, 230), 128, 128, 1} : colours.top;
    ThrongPaint dark = {(float)between(&easel, 20, 60), 128, 128, 1};
    double roof = half * between(&easel, 0.6, 1) - 0.2;
    for (int band = 0; band < 6; band++) {
        double y = 0.3 + (height - 0.5) * band / 5, reach = band < 3 ? half - 0.2 : roof;
        stroke(&easel, (ThrongPoint){-reach, y}, (ThrongPoint){reach, y}, 0.2, shaded(&easel, body, 0.12));
    }
    for (int windows = 1 + (int)(2 * roof), i = 0; i < windows; i++) {
        double width = 2 * roof / windows, left = i * width - roof;
        stroke(&easel, (ThrongPoint){left + 0.15, 0.7 * height}, (ThrongPoint){left + width - 0.15, 0.7 * height}, 0.12,
               dark);
    }
    for (int side = -1; side <= 1; side += 2)
        stroke(&easel, (ThrongPoint){side * 0.62 * half, 0}, (ThrongPoint){side * 0.62 * half, 0}, 0.17, dark);
    return easel.sprite;
}

ThrongSprite throng_figure_thing(ThrongPlace place, ThrongOutfit colours, GRand *random) {
    if (g_rand_int_range(random, 0, 6) == 0)
        return draw_vehicle(place, colours, random);
    bool is_thin = g_rand_boolean(random);
    double half = is_thin ? 0.5 : 0.3, height = is_thin ? 1.2 : 0.42;
    Easel easel = easel_for(place, 2 * half, height, random);
    for (int strokes = g_rand_int_range(random, 1, 5); strokes > 0; strokes--) {
        ThrongPoint ends[2];
        for (int i = 0; i < 2; i++) {
            ends[i].x = between(&easel, -0.7, 0.7) * half;
            ends[i].y = between(&easel, 0, height);
        }
        double radius = is_thin ? between(&easel, 0.005, 0.03) : between(&easel, 0.04, 0.12);
        stroke(&easel, ends[0], ends[1], radius, shaded(&easel, strokes % 2 ? colours.top : colours.legs, 0.9));
    }
    return easel.sprite;
}

ThrongSprite throng_figure_lump(ThrongPlace place, const ThrongPicture *scene, GRand *random) {
    double half = 0.25 * pow(6, g_rand_double(random)), height = 0.4 * pow(2 + 2 * half, g_rand_double(random));
    Easel easel = easel_for(place, 2 * half, height, random);
    double radius = MIN(half, height / 2) * between(&easel, 0.3, 1), slant = between(&easel, -0.3, 0.3) * height;
    for (int band = 0; band <= 6; band++) {
        double y = height * band / 6;
        stroke(&easel, (ThrongPoint){radius - half, y - slant}, (ThrongPoint){half - radius, y + slant}, radius,
               (ThrongPaint){0, 0, 0, 1});
    }
    ThrongSprite *sprite = &easel.sprite;
    int left = g_rand_int_range(random, 0, scene->y.width), top = g_rand_int_range(random, 0, scene->y.height);
    ThrongPaint light = {(float)between(&easel, 0.3, 1.1), 1, 1, 1};
    for (int y = 0; y < sprite->height; y++) {
        ThrongPaint *row = throng_sprite_row(sprite, y);
        for (int x = 0; x < sprite->width; x++)
            row[x] =
                light * throng_paint_at(scene, (left + x) % scene->y.width, (top + y) % scene->y.height) * row[x][3];
    }
    return easel.sprite;
}
