/* A small graph for each column but the main one. */
#include <stdlib.h>

#include "export/html/sections.h"
#include "query/side_query.h"

enum { OTHER_COLUMN_BYTES = 250 * KIB };

/* The chosen ones come first. The caller frees the list. */
static size_t *other_columns(struct query *query, size_t *count)
{
    const struct run *run = query->run;
    size_t *columns = xcalloc(run->column_count, sizeof *columns);
    bool *is_taken = xcalloc(run->column_count, sizeof *is_taken);
    is_taken[query->columns[0]] = true;
    *count = 0;
    for (size_t i = 0; i < query->column_count + run->column_count; i++) {
        const size_t index = i < query->column_count ? query->columns[i] : i - query->column_count;
        const struct column *column = run->columns[index];
        if (!is_taken[index] && !column->spec.hidden && column->series &&
            column->series->samples > 1)
            columns[(*count)++] = index;
        is_taken[index] = true;
    }
    free(is_taken);
    return columns;
}

bool html_has_other_columns(struct query *query)
{
    size_t count;
    free(other_columns(query, &count));
    return count > 0;
}

void html_write_other_columns(struct html *html)
{
    size_t count;
    size_t *columns = other_columns(html->query, &count);

    html_write(html, "<div class=\"cards\">\n");
    html_allow(html, OTHER_COLUMN_BYTES);
    const uint64_t limit = html->limit;
    size_t listed = 0;
    for (; listed < count && html_has_room(html); listed++) {
        struct side_query side;
        side_query_begin(&side, html->query, columns[listed]);
        html_write_small_graph(html, &side.query);
        side_query_end(&side);
        html->limit = limit;
    }
    html_write(html, "</div>\n");
    html_tell_if_cut(html, listed, count, "other column");
    free(columns);
}
