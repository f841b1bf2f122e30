#include "formats/run/groups_file.h"

#include "formats/json.h"

static json_t *group_json(const ThrongGroup *group, int id) {
    json_t *members = json_array();
    for (int i = 0; i < group->size; i++)
        json_array_append_new(members, json_integer(group->members[i]));
    return json_pack("{si so si si so so so so ss so}", "id", id, "members", members, "size", group->size,
                     "most_at_once", group->most_at_once, "start_s", throng_json_number(group->start_s, 3), "end_s",
                     throng_json_number(group->end_s, 3), "speed_m_s", throng_json_number(group->speed_m_s, 3),
                     "spacing_m", throng_json_number(group->spacing_m, 3), "formation", group->formation, "path_m",
                     throng_json_points(group->path));
}

/* How many parties there are of each size, from people on their own to the largest group. */
static json_t *sizes_json(const ThrongGroups *groups, int people) {
    g_autofree int *parties = g_new0(int, people + 2);
    int largest = 1;
    parties[1] = people;
    for (int i = 0; i < groups->count; i++) {
        parties[groups->groups[i].size]++;
        parties[1] -= groups->groups[i].size;
        largest = MAX(largest, groups->groups[i].size);
    }
    json_t *sizes = json_array();
    for (int size = 1; size <= largest; size++)
        json_array_append_new(sizes, json_pack("{si si so}", "size", size, "parties", parties[size], "share_of_people",
                                               throng_json_number((double)size * parties[size] / people, 4)));
    return sizes;
}

bool throng_groups_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->trajectories || !throng_run_has(run, THRONG_STAGE_GROUPS))
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const ThrongGroup *group = run->groups.groups; group < run->groups.groups + run->groups.count; group++)
        for (int i = 0; i < group->size; i++)
            g_string_append_printf(text, "%d%c", group->members[i], i + 1 < group->size ? ' ' : '\n');
    if (!throng_output_bytes(output, "groups.txt", text->str, text->len, error))
        return false;
    json_t *list = json_array();
    for (int i = 0; i < run->groups.count; i++)
        json_array_append_new(list, group_json(&run->groups.groups[i], i + 1));
    json_t *whole =
        json_pack("{so so so}", "scale", throng_json_scale(&run->camera), "sizes",
                  sizes_json(&run->groups, throng_levels_people(run->site.levels, run->trajectories)), "groups", list);
    return throng_json_write(output, "groups.json", whole, error);
}
