#include "query/band_notes.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "format/band_name.h"

enum { LONGEST_CHAIN = 4 };

static const struct series *related_series(struct query *query, const char *name)
{
    const size_t column = run_column_named(query->run, name);
    const struct series *series = column == NO_COLUMN ? NULL : query_series(query, column);
    return series && series->samples > 0 ? series : NULL;
}

static int64_t last_of(const struct series *series, name_id name)
{
    const size_t band = series_band_of(series, name);
    return band == NO_BAND ? 0 : series_band_last(series, band);
}

bool band_objects(struct query *query, name_id band, int64_t *count)
{
    const struct series *counts = related_series(query, query_spec(query)->counts_in);
    *count = counts ? last_of(counts, band) : 0;
    return counts != NULL;
}

/* "containers-0.7:Data.Map.Internal.Bin" is told well enough by "Data.Map.Internal.Bin". */
static struct str holder_name(const struct run *run, name_id band)
{
    const struct str name = names_text(&run->names, band);
    const struct str package = band_name_package(name);
    return package.length > 0 ? str_from(name, package.length + 1) : name;
}

/* The largest holder that is not yet in the chain, or NO_NAME. */
static name_id next_holder(const struct run *run, const name_id *chain, size_t length)
{
    const struct band_facts *facts = run_band_facts(run, chain[length - 1]);
    for (size_t i = 0; facts && i < facts->holder_count; i++) {
        size_t at = 0;
        while (at < length && chain[at] != facts->holders[i].band)
            at++;
        if (at == length)
            return facts->holders[i].band;
    }
    return NO_NAME;
}

static void add_if_it_fits(struct buffer *text, const struct buffer *piece, int *width)
{
    *width -= utf8_width(buffer_str(piece), MAX(*width, 0));
    if (*width >= 0)
        buffer_add(text, buffer_str(piece));
}

void band_notes_brief(struct query *query, name_id band, struct buffer *text, int width)
{
    const struct band_facts *facts = run_band_facts(query->run, band);
    struct buffer piece = {0};
    if (facts && facts->place.line > 0) {
        fail(&piece, "  %.*s:%" PRIu32, STR_ARG(facts->place.file), facts->place.line);
        add_if_it_fits(text, &piece, &width);
    }
    name_id chain[LONGEST_CHAIN + 1] = {band};
    for (size_t length = 1; length <= LONGEST_CHAIN; length++) {
        chain[length] = next_holder(query->run, chain, length);
        if (chain[length] == NO_NAME)
            break;
        fail(&piece, "%s%.*s", length == 1 ? "  held by " : ", that by ",
             STR_ARG(holder_name(query->run, chain[length])));
        add_if_it_fits(text, &piece, &width);
    }
    buffer_free(&piece);
}

static void describe_place(const struct source_place *place, struct buffer *text)
{
    if (place->module.length > 0)
        buffer_printf(text, "In %.*s", STR_ARG(place->module));
    if (place->function.length > 0)
        buffer_printf(text, ", %s%.*s", place->is_near ? "near " : "", STR_ARG(place->function));
    if (place->line > 0)
        buffer_printf(text, "%s%.*s:%" PRIu32, text->length > 0 ? ", at " : "At ",
                      STR_ARG(place->file), place->line);
}

void band_notes_full(struct query *query, name_id band, struct words *paragraphs)
{
    const struct band_facts *facts = run_band_facts(query->run, band);
    struct buffer text = {0};
    int64_t count;
    if (band_objects(query, band, &count))
        words_add(paragraphs, str_of(format_plural((uint64_t)MAX(count, 0), "object").text));
    if (facts)
        describe_place(&facts->place, &text);
    if (text.length > 0)
        words_add(paragraphs, buffer_str(&text));
    if (facts && facts->holder_count > 0)
        words_add(paragraphs, STR("Held by, in a sample of the pointers to it:"));
    for (size_t i = 0; facts && i < facts->holder_count; i++) {
        fail(&text, "%6s  %.*s", format_share(facts->holders[i].share, 1).text,
             STR_ARG(names_text(&query->run->names, facts->holders[i].band)));
        words_add(paragraphs, buffer_str(&text));
    }
    buffer_free(&text);
}

void census_describe_blocks(struct query *query, struct buffer *text)
{
    static const char *const uses[][2] = {
        {"pinned", "pinned"}, {"large objects", "large"}, {"free", "free"}};
    const struct series *blocks = related_series(query, query_spec(query)->blocks_in);
    const struct series *majors = related_series(query, query_spec(query)->majors_in);
    if (!blocks || !majors)
        return;
    buffer_printf(text, "Blocks: %s", format_amount((double)blocks->last, UNIT_BYTES).text);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        const int64_t bytes = last_of(blocks, names_find(&query->run->names, str_of(uses[i][0])));
        buffer_printf(text, ", %s %s", format_amount((double)bytes, UNIT_BYTES).text, uses[i][1]);
    }
    buffer_printf(text, "; %s.", format_plural((uint64_t)majors->last, "major GC").text);
}
