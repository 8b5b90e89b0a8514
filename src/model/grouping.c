#include "model/grouping.h"

#include <stdlib.h>

#include "base/number.h"
#include "format/band_name.h"

const char *const group_by_names[GROUP_KINDS] = {"none", "name",  "module", "package",
                                                 "type", "class", "detail", "owner"};

static bool renames_bands(enum group_by group)
{
    return group != GROUP_NONE && group != GROUP_CLASS && group != GROUP_DETAIL;
}

bool grouping_merges_bands(const struct grouping *grouping)
{
    return grouping->rule_count > 0 || renames_bands(grouping->by);
}

static struct str group_text(const struct grouping *grouping, struct str name)
{
    struct str plain = band_name_without_id(name);
    for (size_t i = 0; i < grouping->rule_count; i++) {
        if (pattern_match(&grouping->rules[i].pattern, plain, NULL, 0))
            return str_of(grouping->rules[i].name);
    }
    if (!renames_bands(grouping->by))
        return name;
    if (grouping->by == GROUP_TYPE)
        return band_name_type(name);

    const struct str group = grouping->by == GROUP_MODULE    ? band_name_module(name)
                             : grouping->by == GROUP_PACKAGE ? band_name_package(name)
                                                             : STR("");
    if (group.length > 0)
        return group;
    /* A slash in a source location divides nothing. */
    return str_has(plain, " ") ? plain : band_name_take_centre(&plain);
}

static name_id group_of(struct grouper *grouper, name_id name)
{
    RESERVE(grouper->group_after, grouper->capacity, (size_t)name + 1);
    if (grouper->group_after[name] == 0) {
        const struct str text = names_text(grouper->names, name);
        const struct str group = group_text(&grouper->grouping, text);
        grouper->group_after[name] =
            (str_equal(group, text) ? name : names_intern(grouper->names, group)) + 1;
    }
    return grouper->group_after[name] - 1;
}

struct sample grouper_apply(struct grouper *grouper, const struct sample *sample)
{
    if (!grouping_merges_bands(&grouper->grouping))
        return *sample;
    sample_builder_clear(&grouper->merged);
    for (size_t i = 0; i < sample->count; i++)
        sample_builder_merge(&grouper->merged, group_of(grouper, sample->keys[i]),
                             sample->values[i]);
    return sample_rekeyed(sample, &grouper->merged);
}

void grouper_free(struct grouper *grouper)
{
    free(grouper->group_after);
    sample_builder_free(&grouper->merged);
    *grouper = (struct grouper){0};
}
