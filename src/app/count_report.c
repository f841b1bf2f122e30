#include "app/count_report.h"

#include "app/count_marks.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "report/page.h"
#include "run/wording.h"

/* web/count, bundled at build time. */
extern const char throng_count_js[], throng_count_css[];

enum {
    LEAST_MARKED_PX = 1200,
    MOST_MARKED_PX = 2400,
    PREVIEW_PX = 900,
    MOST_PREVIEWS = 100, /* the page holds its pictures, so later ones are only links */
    MOST_STEM_BYTES = 200,
};

struct ThrongCountReport {
    const ThrongOutput *output;
    GHashTable *names; /* of the marked pictures so far, in lower case */
    GString *figures;  /* their markup */
};

ThrongCountReport *throng_count_report_new(const ThrongOutput *output) {
    ThrongCountReport *report = g_new(ThrongCountReport, 1);
    *report =
        (ThrongCountReport){output, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL)};
    return report;
}

/* "marked/hall.jpg", and "marked/hall-2.jpg" for another photograph of that name. */
static char *claim_name(ThrongCountReport *report, const char *file) {
    g_autofree char *stem = g_path_get_basename(file);
    const char *dot = strrchr(stem, '.');
    int length = (int)MIN(dot && dot > stem ? (size_t)(dot - stem) : strlen(stem), MOST_STEM_BYTES);
    char *name = g_strdup_printf("marked/%.*s.jpg", length, stem);
    for (int copy = 2; !g_hash_table_add(report->names, g_ascii_strdown(name, -1)); copy++) {
        g_free(name);
        name = g_strdup_printf("marked/%.*s-%d.jpg", length, stem, copy);
    }
    return name;
}

static ThrongWords describe(ThrongCountInterval people) {
    if (isnan(people.count))
        return throng_words("unknown");
    return throng_words("%s (%.0f to %.0f)", throng_words_counted((int)people.count, "person", "people").text,
                        people.low, people.high);
}

static void append_figure(GString *html, const ThrongPhotoCount *result, const char *name, GBytes *preview) {
    g_autofree char *address = g_uri_escape_string(name, "/", FALSE);
    throng_page_text(html, "<figure>\n<h3>", describe(result->people).text, "</h3>\n");
    g_string_append_printf(html, "<a href=\"%s\">", address);
    if (preview) {
        g_autofree char *encoded = g_base64_encode(g_bytes_get_data(preview, NULL), g_bytes_get_size(preview));
        g_string_append_printf(html, "<img alt=\"\" src=\"data:image/jpeg;base64,%s\">", encoded);
    }
    throng_page_text(html, "", result->file, "</a>\n");
    for (const ThrongZoneCount *zone = result->zones; zone && zone < result->zones + result->zone_count; zone++) {
        double density = zone->people.count / zone->area_m2;
        throng_page_text(html, "<p class=\"note\">", zone->name, ": ");
        g_string_append(html, describe(zone->people).text);
        if (isfinite(density))
            throng_page_text(html, ", ", throng_words_number(density, 2).text, " per m²");
        g_string_append(html, "</p>\n");
    }
    g_string_append(html, "</figure>\n");
}

bool throng_count_report_add(ThrongCountReport *report, const ThrongPhoto *photo, const ThrongPhotoCount *result,
                             ThrongError *error) {
    g_autoptr(GArray) heads = throng_look_heads(&photo->look);
    g_autofree char *name = claim_name(report, result->file);
    int side_px = MAX(photo->region.width, photo->region.height);
    g_autoptr(GBytes) marked =
        throng_photo_marked(photo, heads, CLAMP(side_px, LEAST_MARKED_PX, MOST_MARKED_PX), error);
    if (!marked ||
        !throng_output_bytes(report->output, name, g_bytes_get_data(marked, NULL), g_bytes_get_size(marked), error))
        return false;
    bool has_room = g_hash_table_size(report->names) <= MOST_PREVIEWS;
    g_autoptr(GBytes) preview = has_room ? throng_photo_marked(photo, heads, PREVIEW_PX, error) : NULL;
    append_figure(report->figures, result, name, preview);
    return preview || !has_room;
}

static void write_headcount(FILE *file, ThrongCountInterval people, char after) {
    throng_number_write(file, people.count, 0, ',');
    throng_number_write(file, people.low, 0, ',');
    throng_number_write(file, people.high, 0, after);
}

static bool write_counts(const ThrongOutput *output, const ThrongCounts *counts, ThrongError *error) {
    FILE *file = throng_output_open(output, THRONG_PHOTO_COUNTS_FILE, error);
    if (!file)
        return false;
    fputs("file,count,low,high\n", file);
    for (int i = 0; i < counts->photo_count; i++) {
        throng_cell_write(file, counts->photos[i].file);
        write_headcount(file, counts->photos[i].people, '\n');
    }
    return throng_output_close(output, THRONG_PHOTO_COUNTS_FILE, file, error);
}

static bool write_zones(const ThrongOutput *output, const ThrongCounts *counts, ThrongError *error) {
    bool has_zones = false;
    for (int i = 0; i < counts->photo_count; i++)
        has_zones |= counts->photos[i].zone_count > 0;
    if (!has_zones)
        return true;
    FILE *file = throng_output_open(output, "zones.csv", error);
    if (!file)
        return false;
    fputs("file,zone,count,low,high,area_m2,density_per_m2\n", file);
    for (int i = 0; i < counts->photo_count; i++) {
        for (int k = 0; k < counts->photos[i].zone_count; k++) {
            const ThrongZoneCount *zone = &counts->photos[i].zones[k];
            throng_cell_write(file, counts->photos[i].file);
            throng_cell_write(file, zone->name);
            write_headcount(file, zone->people, ',');
            throng_number_write(file, zone->area_m2, 2, ',');
            throng_number_write(file, zone->people.count / zone->area_m2, 3, '\n');
        }
    }
    return throng_output_close(output, "zones.csv", file, error);
}

static void append_answer(GString *html, const ThrongCounts *counts) {
    const ThrongPhotoCount *fullest = NULL;
    int counted = 0;
    for (const ThrongPhotoCount *photo = counts->photos; photo < counts->photos + counts->photo_count; photo++) {
        counted += !photo->problem;
        if (!photo->problem && (!fullest || photo->people.count > fullest->people.count))
            fullest = photo;
    }
    if (!fullest)
        return;
    g_autofree char *answer = counted == 1
                                  ? g_strdup_printf("%s shows %s.", fullest->file, describe(fullest->people).text)
                                  : g_strdup_printf("Of %d photographs, the fullest is %s, with %s.", counted,
                                                    fullest->file, describe(fullest->people).text);
    throng_page_text(html, "<div id=\"answer\">\n<p>", answer, "</p>\n");
    g_string_append(html, "<p>The range holds the true number about nine times in ten. Each dot is one person of the "
                          "count; where heads merge, its place is approximate. People who are wholly hidden are not "
                          "counted.</p>\n</div>\n");
}

static void append_caveats(GString *html, const ThrongCounts *counts) {
    g_autoptr(GString) items = g_string_new(NULL);
    for (int i = 0; i < counts->photo_count; i++)
        if (counts->photos[i].problem)
            throng_page_text(items, "<li class=\"danger\">Not counted: ", counts->photos[i].problem, "</li>\n");
    g_auto(GStrv) notes = g_strsplit(counts->notes, "\n", -1);
    for (char **note = notes; *note; note++)
        throng_page_text(items, "<li>", *note, "</li>\n");
    if (items->len)
        g_string_append_printf(html, "<section id=\"caveats\">\n<h2>Bear in mind</h2>\n<ul>\n%s</ul>\n</section>\n",
                               items->str);
}

bool throng_count_report_finish(const ThrongCountReport *report, const ThrongCounts *counts, const char *name,
                                ThrongError *error) {
    ThrongPage page = {throng_count_js, throng_count_css, "photograph count", name};
    g_autoptr(GString) html = throng_page_begin(&page);
    append_answer(html, counts);
    append_caveats(html, counts);
    g_string_append_printf(html, "<section class=\"photos\">\n%s</section>\n", report->figures->str);
    return write_counts(report->output, counts, error) && write_zones(report->output, counts, error) &&
           throng_page_finish(&page, html, NULL, report->output, error);
}

void throng_count_report_free(ThrongCountReport *report) {
    g_hash_table_unref(report->names);
    g_string_free(report->figures, TRUE);
    g_free(report);
}
