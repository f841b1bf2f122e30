#include "formats/run/levels_file.h"

#include "core/limits.h"
#include "formats/json.h"
#include "formats/scenario/levels_json.h"

bool throng_levels_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    const ThrongLevels *levels = run->site.levels;
    if (!levels)
        return true;
    json_t *root = json_object(), *offsets = json_object();
    throng_levels_to_json(levels, root);
    for (int i = 0; i < (int)levels->pieces->len; i++)
        json_object_set_new(offsets, throng_piece_name(levels, i),
                            throng_json_point(throng_piece_of(levels, i)->offset));
    json_object_set_new(root, "offsets_m", offsets);
    return throng_json_write(output, THRONG_LEVELS_FILE, root, error);
}

/* The offsets follow from the rest. */
bool throng_levels_read(const char *path, ThrongRun *run, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    return content && throng_levels_from_json(throng_node_root(content, path, error), &run->site);
}
