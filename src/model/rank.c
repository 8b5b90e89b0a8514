#include "model/rank.h"

#include <stdlib.h>

#include "base/quickselect.h"
#include "format/band_name.h"

const char *const band_order_names[SORT_KINDS] = {"size",   "peak",   "last",
                                                  "growth", "stddev", "name"};

struct entry {
    double score;
    double size;
    struct str name;
    struct str plain_name;
    size_t band;
};

static double band_size(const struct series *series, size_t band)
{
    return series_has_area(series) ? series_band_area(series, band) : series_band_sum(series, band);
}

double rank_score(const struct series *series, size_t band, enum band_order order)
{
    switch (order) {
    case SORT_PEAK:
        return series_value(series, series_band_peak(series, band));
    case SORT_LAST:
        return series_value(series, series_band_last(series, band));
    case SORT_GROWTH:
        return series_band_trend(series, band).slope;
    case SORT_STDDEV:
        return series_band_trend(series, band).stddev;
    default:
        return band_size(series, band);
    }
}

static int by_name(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    const int order = str_compare(a->plain_name, b->plain_name);
    return order ? order : str_compare(a->name, b->name);
}

static int by_score(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    return a->size != b->size ? ORDER(b->size, a->size) : by_name(a, b);
}

size_t *rank_bands(const struct series *series, enum band_order order, const bool *eligible,
                   size_t most, size_t *count)
{
    struct entry *entries = xresize(NULL, series->band_count, sizeof *entries);
    double *scores = xresize(NULL, series->band_count, sizeof *scores);
    size_t total = 0;
    for (size_t band = 0; band < series->band_count; band++) {
        if (!eligible || eligible[band]) {
            scores[total] = rank_score(series, band, order);
            entries[total] = (struct entry){.score = scores[total], .band = band};
            total++;
        }
    }

    /* Only those that can make the cut are sorted; of a crowd of equals, the first few. */
    const bool is_cut = most < total;
    const double least = is_cut ? quickselect_descending(scores, total, most) : 0;
    size_t kept = 0;
    for (size_t i = 0, ties = 0; i < total; i++) {
        struct entry entry = entries[i];
        if (!is_cut || entry.score > least || (entry.score == least && ties++ < most + 1024)) {
            entry.size = band_size(series, entry.band);
            entry.name = series_band_name(series, entry.band);
            entry.plain_name = band_name_without_id(entry.name);
            entries[kept++] = entry;
        }
    }
    if (is_cut || order != SORT_NAME)
        sort_array(entries, kept, sizeof *entries, by_score);
    *count = MIN(kept, most);
    if (order == SORT_NAME)
        sort_array(entries, *count, sizeof *entries, by_name);

    size_t *bands = xcalloc(*count, sizeof *bands);
    for (size_t i = 0; i < *count; i++)
        bands[i] = entries[i].band;
    free(scores);
    free(entries);
    return bands;
}
