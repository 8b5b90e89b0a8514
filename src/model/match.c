#include "model/match.h"

#include <stdlib.h>

#include "format/band_name.h"

struct str match_core(const char *word)
{
    struct str label = str_of(word);
    const struct str module = str_cut(&label, ':');
    const bool is_qualified = module.length > 0 && is_upper(module.at[0]) && label.length > 0 &&
                              label.at[0] != ':' && !str_has(module, " ");
    return is_qualified ? label : str_of(word);
}

size_t match_names(const char *word, const struct names *names, const name_id *ids, size_t count,
                   bool *marks)
{
    /* "Module:label" also means "label" and "Module.label". */
    const struct str whole = str_of(word);
    const struct str core = match_core(word);
    char *dotted = xstrdup(word);
    if (core.length < whole.length)
        dotted[whole.length - core.length - 1] = '.';

    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const struct str name = names_text(names, ids ? ids[i] : (name_id)i);
        const struct str plain = band_name_without_id(name);
        if (str_equal(plain, whole) || str_equal(plain, core) || str_is(plain, dotted) ||
            str_equal(name, whole)) {
            marks[i] = true;
            found++;
        }
    }
    const bool is_exact = found > 0;
    for (size_t i = 0; i < count && !is_exact; i++) {
        const struct str name = names_text(names, ids ? ids[i] : (name_id)i);
        if (str_find(band_name_without_id(name), core)) {
            marks[i] = true;
            found++;
        }
    }
    free(dotted);
    return found;
}

size_t match_bands(const char *word, const struct series *series, bool *marks)
{
    name_id *ids = xcalloc(series->band_count, sizeof *ids);
    for (size_t i = 0; i < series->band_count; i++)
        ids[i] = series->bands[i].name;
    const size_t found = match_names(word, series->names, ids, series->band_count, marks);
    free(ids);
    return found;
}

size_t match_frames(const char *word, const struct names *names, const struct frames *frames,
                    bool *marks)
{
    name_id *ids = xcalloc(frames->count, sizeof *ids);
    for (size_t i = 0; i < frames->count; i++)
        ids[i] = frames->items[i].name;
    const size_t found = match_names(word, names, ids, frames->count, marks);
    free(ids);
    return found;
}
