#include "formats/scene/camera_tsai.h"
#include "formats/table/number.h"

/* Those before KAPPA1 are positive. */
enum {
    WIDTH,
    HEIGHT,
    DPX,
    DPY,
    FOCAL,
    SX,
    KAPPA1,
    CX,
    CY,
    TX,
    TY,
    TZ,
    RX,
    RY,
    RZ,
    VALUES
};

static const char *const NAMES[VALUES] = {"width", "height", "dpx", "dpy", "focal", "sx", "kappa1", "cx",
                                          "cy",    "tx",     "ty",  "tz",  "rx",    "ry", "rz"};

static const double LARGEST_VALUE = 1e9;

static void read_element(GMarkupParseContext *context, const char *element, const char **names, const char **texts,
                         void *user, GError **failure) {
    (void)context, (void)element;
    double *values = user;
    for (; *names && !*failure; names++, texts++) {
        for (int i = 0; i < VALUES; i++) {
            if (g_ascii_strcasecmp(*names, NAMES[i]))
                continue;
            g_autofree char *text = g_strstrip(g_strdup(*texts));
            char mark = 0;
            if (!isnan(values[i]))
                g_set_error(failure, G_MARKUP_ERROR, 0, "%s is given twice; keep one camera in a file", *names);
            else if (!throng_number_parse(text, &values[i], &mark) || fabs(values[i]) > LARGEST_VALUE ||
                     (i < KAPPA1 && values[i] <= 0))
                g_set_error(failure, G_MARKUP_ERROR, 0, "%s is \"%.40s\"; give a %snumber", *names, text,
                            i < KAPPA1 ? "positive " : "");
        }
    }
}

static bool read_values(const char *path, const char *content, double values[VALUES], ThrongError *error) {
    static const GMarkupParser parser = {.start_element = read_element};
    for (int i = 0; i < VALUES; i++)
        values[i] = NAN;
    g_autofree char *valid = g_utf8_make_valid(content, -1);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, values, NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_markup_parse_context_parse(context, valid, -1, &failure) ||
        !g_markup_parse_context_end_parse(context, &failure))
        return throng_fail(error, "%s: %s", path, failure->message);
    for (int i = 0; i < VALUES; i++)
        if (isnan(values[i]))
            return throng_fail(error, "%s: has no attribute %s; a Tsai camera needs Geometry, Intrinsic and Extrinsic",
                               path, NAMES[i]);
    return true;
}

bool throng_tsai_parse(const char *path, const char *content, ThrongCameraFile *file, ThrongError *error) {
    double v[VALUES];
    if (!read_values(path, content, v, error))
        return false;
    ThrongCamera *camera = &file->camera;
    camera->width = (int)v[WIDTH];
    camera->height = (int)v[HEIGHT];
    /* Its whole numbers are the centres of pixels. */
    camera->lens = throng_lens_new(THRONG_LENS_TSAI, (ThrongPoint){v[CX] + 0.5, v[CY] + 0.5},
                                   (ThrongPoint){v[FOCAL] * v[SX] / v[DPX], v[FOCAL] / v[DPY]},
                                   (double[]){v[KAPPA1] * v[FOCAL] * v[FOCAL]}, 1);
    double sa = sin(v[RX]), ca = cos(v[RX]), sb = sin(v[RY]), cb = cos(v[RY]), sg = sin(v[RZ]), cg = cos(v[RZ]);
    const double rotation[3][3] = {{cb * cg, cg * sa * sb - ca * sg, sa * sg + ca * cg * sb},
                                   {cb * sg, sa * sb * sg + ca * cg, ca * sb * sg - cg * sa},
                                   {-sb, cb * sa, ca * cb}};
    throng_camera_compose(camera, (const double *)rotation, (double[]){v[TX] / 1000, v[TY] / 1000, v[TZ] / 1000});
    return true;
}
