#include "formats/scene/dxf_file.h"

#include <dlfcn.h>

#include "core/limits.h"
#include "formats/table/text.h"

enum {
    GDAL_VECTORS = 0x04,
    LITTLE_ENDIAN_WKB = 1,
    /* The number in the library's name rises with each release of GDAL, while these calls stay the same. 26 is
     * GDAL 3.0. */
    OLDEST_LIBRARY = 26,
    NEWEST_LIBRARY = 80,
};

/* The few calls that we need of GDAL's C interface, whose handles are all opaque. */
typedef struct {
    void (*GDALAllRegister)(void);
    void (*CPLPushErrorHandler)(void *handler);
    void (*CPLPopErrorHandler)(void);
    void *CPLQuietErrorHandler;
    void (*CPLErrorReset)(void);
    int (*CPLGetLastErrorType)(void);
    const char *(*CPLGetLastErrorMsg)(void);
    void *(*VSIFileFromMemBuffer)(const char *name, void *bytes, guint64 size, int takes_over);
    int (*VSIFCloseL)(void *file);
    int (*VSIUnlink)(const char *name);
    void *(*GDALOpenEx)(const char *path, unsigned flags, const char *const *drivers, void *options, void *siblings);
    void (*GDALClose)(void *drawing);
    void *(*GDALDatasetGetNextFeature)(void *drawing, void *layer, void *done, void *progress, void *user);
    int (*OGR_F_GetFieldIndex)(void *feature, const char *name);
    const char *(*OGR_F_GetFieldAsString)(void *feature, int field);
    void *(*OGR_F_GetGeometryRef)(void *feature);
    void (*OGR_F_Destroy)(void *feature);
    void (*OGR_G_FlattenTo2D)(void *geometry);
    int (*OGR_G_WkbSize)(void *geometry);
    int (*OGR_G_ExportToWkb)(void *geometry, int order, unsigned char *bytes);
} Gdal;

#define CALL(name)                                                                                                     \
    { #name, offsetof(Gdal, name) }

static const struct {
    const char *name;
    size_t offset;
} CALLS[] = {CALL(GDALAllRegister),
             CALL(CPLPushErrorHandler),
             CALL(CPLPopErrorHandler),
             CALL(CPLQuietErrorHandler),
             CALL(CPLErrorReset),
             CALL(CPLGetLastErrorType),
             CALL(CPLGetLastErrorMsg),
             CALL(VSIFileFromMemBuffer),
             CALL(VSIFCloseL),
             CALL(VSIUnlink),
             CALL(GDALOpenEx),
             CALL(GDALClose),
             CALL(GDALDatasetGetNextFeature),
             CALL(OGR_F_GetFieldIndex),
             CALL(OGR_F_GetFieldAsString),
             CALL(OGR_F_GetGeometryRef),
             CALL(OGR_F_Destroy),
             CALL(OGR_G_FlattenTo2D),
             CALL(OGR_G_WkbSize),
             CALL(OGR_G_ExportToWkb)};

/* GDAL is optional, and brings a hundred libraries with it, so it is opened only when a drawing is given. */
static bool load(Gdal *gdal, const char *path, ThrongError *error) {
    void *library = NULL;
    for (int number = NEWEST_LIBRARY; !library && number >= OLDEST_LIBRARY; number--) {
        g_autofree char *name = g_strdup_printf("libgdal.so.%d", number);
        library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        void *call = library ? dlsym(library, CALLS[i].name) : NULL;
        if (!call)
            return throng_fail(error,
                               "%s: reading DXF needs GDAL 3; install it (sudo apt install gdal-bin), or give the plan "
                               "as WKT or GeoJSON",
                               path);
        memcpy((char *)gdal + CALLS[i].offset, (void *)&call, sizeof call);
    }
    return true;
}

/* GDAL never ends on some damaged files and refuses blanks after a word, so it is given only tidy text. */
static GString *read_tidily(const char *path, ThrongError *error) {
    g_autofree char *whole = throng_text_read(path, THRONG_MOST_DXF_MB, error);
    GString *tidy = whole ? g_string_new(NULL) : NULL;
    for (char *line = whole, *end = NULL; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        g_string_append_c(g_string_append(tidy, g_strchomp(line)), '\n');
    }
    return tidy;
}

/* GDAL does not pass on the header's $INSUNITS. Its value is on the second line after its name. */
static double stated_unit(const char *text) {
    static const double METRES[] = {0, 0.0254, 0.3048, 0, 0.001, 0.01, 1};
    const char *name = strstr(text, "$INSUNITS\n"), *value = name ? strchr(name + strlen("$INSUNITS\n"), '\n') : NULL;
    guint64 code = value ? g_ascii_strtoull(value, NULL, 10) : 0;
    return code < G_N_ELEMENTS(METRES) ? METRES[code] : 0;
}

/* A filled area counts by its outline, and a text or a point not at all. */
static void add_lines(const ThrongShape *shape, GPtrArray *lines) {
    GEOSContextHandle_t geos = throng_geos();
    int type = GEOSGeomTypeId_r(geos, shape);
    if (type == GEOS_LINESTRING || type == GEOS_POLYGON)
        g_ptr_array_add(lines, type == GEOS_POLYGON ? GEOSBoundary_r(geos, shape) : GEOSGeom_clone_r(geos, shape));
    for (int i = 0; type > GEOS_MULTIPOINT && i < GEOSGetNumGeometries_r(geos, shape); i++)
        add_lines(GEOSGetGeometryN_r(geos, shape, i), lines);
}

static void add_geometry(const Gdal *gdal, void *geometry, GPtrArray *lines) {
    gdal->OGR_G_FlattenTo2D(geometry);
    int size = gdal->OGR_G_WkbSize(geometry);
    g_autofree unsigned char *bytes = g_malloc0(size);
    gdal->OGR_G_ExportToWkb(geometry, LITTLE_ENDIAN_WKB, bytes);
    GEOSWKBReader *reader = GEOSWKBReader_create_r(throng_geos());
    g_autoptr(ThrongShape) shape = GEOSWKBReader_read_r(throng_geos(), reader, bytes, size);
    GEOSWKBReader_destroy_r(throng_geos(), reader);
    if (shape)
        add_lines(shape, lines);
}

static gboolean same_layer(const void *a, const void *b) {
    return !g_ascii_strcasecmp(a, b);
}

static bool is_among(const char *layer, char **layers) {
    while (*layers && !same_layer(*layers, layer))
        layers++;
    return *layers != NULL;
}

/* Lists in `drawn` every layer that has lines. False past the limit, which one repeated block can reach. */
static bool read_entities(const Gdal *gdal, void *drawing, char **wanted, GPtrArray *lines, GPtrArray *drawn) {
    int count = 0;
    for (void *feature = NULL;
         count <= THRONG_MOST_FEATURES && (feature = gdal->GDALDatasetGetNextFeature(drawing, NULL, NULL, NULL, NULL));
         count++) {
        const char *layer = gdal->OGR_F_GetFieldAsString(feature, gdal->OGR_F_GetFieldIndex(feature, "Layer"));
        void *geometry = gdal->OGR_F_GetGeometryRef(feature);
        guint before = lines->len;
        if (geometry)
            add_geometry(gdal, geometry, lines);
        if (lines->len > before && !g_ptr_array_find_with_equal_func(drawn, layer, same_layer, NULL))
            g_ptr_array_add(drawn, g_strdup(layer));
        if (*wanted && !is_among(layer, wanted))
            g_ptr_array_set_size(lines, (int)before);
        gdal->OGR_F_Destroy(feature);
    }
    return count <= THRONG_MOST_FEATURES;
}

static bool check_layers(const char *path, char **wanted, GPtrArray *drawn, ThrongError *error) {
    if (!drawn->len)
        return throng_fail(error, "%s: has no lines or polylines; draw the walls with them", path);
    g_autofree char *names = g_strjoinv(", ", (char **)drawn->pdata);
    if (!*wanted && drawn->len > 1)
        return throng_fail(error, "%s: has lines on several layers; name those of the walls with --layers, from %s",
                           path, names);
    for (; *wanted; wanted++)
        if (!is_among(*wanted, (char **)drawn->pdata))
            return throng_fail(error, "%s: has no lines on a layer \"%s\"; choose --layers from %s", path, *wanted,
                               names);
    return true;
}

bool throng_dxf_read(const char *path, const char *layers, GPtrArray *lines, double *metres, ThrongError *error) {
    enum {
        GDAL_FAILURE = 3
    };
    Gdal gdal = {0};
    g_autoptr(GString) text = read_tidily(path, error);
    if (!text || !load(&gdal, path, error))
        return false;
    g_auto(GStrv) wanted = g_strsplit(layers ? layers : "", ",", -1);
    for (char **layer = wanted; *layer; layer++)
        g_strstrip(*layer);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    gdal.CPLPushErrorHandler(gdal.CPLQuietErrorHandler);
    gdal.GDALAllRegister();
    gdal.CPLErrorReset();
    g_autofree char *name = g_strdup_printf("/vsimem/%p/plan.dxf", (void *)text);
    gdal.VSIFCloseL(gdal.VSIFileFromMemBuffer(name, text->str, text->len, false));
    void *drawing = gdal.GDALOpenEx(name, GDAL_VECTORS, (const char *const[]){"DXF", NULL}, NULL, NULL);
    bool fits = !drawing || read_entities(&gdal, drawing, wanted, lines, drawn);
    bool whole = fits && drawing && gdal.CPLGetLastErrorType() < GDAL_FAILURE;
    g_autoptr(GString) complaint = g_string_new(gdal.CPLGetLastErrorMsg());
    g_string_replace(complaint, name, path, 0);
    if (!fits)
        throng_fail(error, "%s: has more than the limit of %d lines and shapes; save the walls alone", path,
                    THRONG_MOST_FEATURES);
    else if (!whole)
        throng_fail(error, "%s: is cut off, or is no DXF drawing%s%s; save it again as ASCII DXF", path,
                    complaint->len ? ": " : "", complaint->str);
    if (drawing)
        gdal.GDALClose(drawing);
    gdal.VSIUnlink(name);
    gdal.CPLPopErrorHandler();
    *metres = stated_unit(text->str);
    return whole && check_layers(path, wanted, drawn, error);
}
