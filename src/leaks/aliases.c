#include "leaks/aliases.h"

#include "format/band_name.h"

struct aliases aliases_of(const struct series *series)
{
    struct aliases aliases = {0};
    for (size_t band = 0; band < series->band_count && aliases.count < MAX_ALIASED_BANDS; band++) {
        if (series->bands[band].presence == series->samples ||
            (double)series->bands[band].peak < ALIAS_MIN_SHARE * (double)series->peak)
            continue;
        const struct str name = series_band_name(series, band);
        if (band_name_without_id(name).length < name.length)
            aliases.bands[aliases.count++] = series->bands[band].name;
    }
    return aliases;
}

static bool is_listed(const struct aliases *aliases, name_id band)
{
    for (size_t i = 0; i < aliases->count; i++) {
        if (aliases->bands[i] == band)
            return true;
    }
    return false;
}

/* Returns how many there are, the band among them; zero if some sample must hold two of them. */
static size_t find_alike(const struct aliases *aliases, const struct series *series, size_t band,
                         size_t alike[MAX_ALIASED_BANDS])
{
    const struct str name = band_name_without_id(series_band_name(series, band));
    size_t count = 0;
    uint64_t presence = 0;
    for (size_t i = 0; i < aliases->count; i++) {
        const size_t other = series_band_of(series, aliases->bands[i]);
        if (other != NO_BAND &&
            str_equal(name, band_name_without_id(series_band_name(series, other)))) {
            alike[count++] = other;
            presence += series->bands[other].presence;
        }
    }
    return presence <= series->samples ? count : 0;
}

bool aliases_floor(const struct aliases *aliases, const struct series *series, size_t band,
                   struct floor_line *line)
{
    size_t alike[MAX_ALIASED_BANDS];
    const size_t count =
        is_listed(aliases, series->bands[band].name) ? find_alike(aliases, series, band, alike) : 0;
    if (count < 2) {
        floor_of_band(line, series, band);
        return true;
    }
    size_t commonest = alike[0];
    for (size_t i = 1; i < count; i++) {
        if (series->bands[alike[i]].presence > series->bands[commonest].presence)
            commonest = alike[i];
    }
    floor_of_aliases(line, series, alike, count);
    return commonest == band;
}
