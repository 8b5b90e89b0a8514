#include "ui/help.h"

#include "base/utf8.h"

enum { KEYS_WIDTH = 13, NARROWEST_COLUMN = 39, WIDEST_COLUMN = 46, MOST_KEYS = 3 };

/* Where a row applies. */
enum {
    LAYERS = 1, /* a graph of bands */
    BANDS = 2,  /* their table */
    FRAMES = 4,
    FLAME = 8,
    CHANGES = 16,
    FINDINGS = 32,
    OUTPUT = 64,
    CURVES = 128, /* a graph of whole columns */
    OWNERS = 256,
    THREADS = 512,
    GRAPH = LAYERS | CURVES,
    SNAPSHOT = OWNERS | THREADS,
    ANY_VIEW = 1023,
    DATA = ANY_VIEW - OUTPUT,
    HEAP = GRAPH | BANDS | FINDINGS,
    LAUNCH = 1024, /* any view of a launched program */
    PROCESSES = 2048,
};

/* A heading has no actions. A longer run of them is shown by its first and last key. */
static const struct help_row {
    const char *text;
    unsigned where;
    enum action_id first;
    size_t count;
} rows[] = {
    {"Bands", LAYERS | BANDS},
    {"Frames", FLAME | FRAMES},
    {"This view", CURVES | CHANGES | FINDINGS | OUTPUT},
    {"Owners", OWNERS},
    {"Threads", THREADS},
    {"move the focus", LAYERS | BANDS | FRAMES | FINDINGS | SNAPSHOT, ACTION_UP, 2},
    {"close the row; open it", OWNERS, ACTION_LEFT, 2},
    {"caller; largest callee", FLAME, ACTION_UP, 2},
    {"frames beside it", FLAME, ACTION_LEFT, 2},
    {"scroll", CHANGES | OUTPUT, ACTION_UP, 2},
    {"by a page", SNAPSHOT | BANDS | FRAMES | CHANGES | OUTPUT, ACTION_PAGE_UP, 2},
    {"first; last", SNAPSHOT | BANDS | FRAMES | CHANGES | OUTPUT, ACTION_START, 2},
    {"select; hide", LAYERS | BANDS, ACTION_SELECT, 2},
    {"alone, or the stacks", LAYERS, ACTION_OPEN, 1},
    {"alone in the graph", BANDS, ACTION_OPEN, 1},
    {"zoom into it", FLAME | FRAMES, ACTION_OPEN, 1},
    {"its bands in the graph", FINDINGS, ACTION_OPEN, 1},
    {"open or close", OWNERS, ACTION_OPEN, 1},
    {"what they keep", THREADS, ACTION_OPEN, 1},
    {"who holds each kind", OWNERS, ACTION_INVERT, 1},
    {"edit its line", SNAPSHOT, ACTION_EDIT, 1},
    {"details, and all notes", ANY_VIEW, ACTION_DETAILS, 1},
    {"search; next; previous", OWNERS | LAYERS | BANDS | FLAME | FRAMES, ACTION_FILTER, 3},
    {"filter", CHANGES | OUTPUT | THREADS, ACTION_FILTER, 1},
    {"sort by size or change", OWNERS, ACTION_SORT, 1},
    {"sort by number or size", THREADS, ACTION_SORT, 1},
    {"sort; group", LAYERS | BANDS | FLAME | FRAMES, ACTION_SORT, 2},
    {"group", CHANGES, ACTION_GROUP, 1},
    {"whole or short names", LAYERS | BANDS, ACTION_WHOLE_NAMES, 1},
    {"fewer; more bands", LAYERS, ACTION_FEWER, 2},
    {"invert", FLAME, ACTION_INVERT, 1},
    {"collapse recursion", FLAME, ACTION_COLLAPSE, 1},

    {"Time", GRAPH | BANDS | SNAPSHOT},
    {"earlier; later snapshot", SNAPSHOT, ACTION_EARLIER, 2},
    {"move the cursor", GRAPH, ACTION_LEFT, 2},
    {"start; live; peak", GRAPH, ACTION_START, 3},
    {"zoom in; out; all", GRAPH | BANDS | SNAPSHOT, ACTION_ZOOM_IN, 3},
    {"clock or elapsed time", GRAPH, ACTION_CLOCK, 1},

    {"Scale", GRAPH},
    {"halve; double; auto", GRAPH, ACTION_SCALE_HALVE, 3},
    {"logarithmic; percent", GRAPH, ACTION_LOG, 2},
    {"areas or lines", GRAPH, ACTION_LINES, 1},

    {"Leaks", HEAP},
    {"suspects; findings", HEAP, ACTION_SUSPECTS, 2},
    {"edit the finding's line", HEAP, ACTION_EDIT, 1},

    {"Views and runs", ANY_VIEW},
    {"next; previous view", ANY_VIEW, ACTION_NEXT_VIEW, 2},
    {"the view of that tab", ANY_VIEW, ACTION_VIEW_1, 6},
    {"back by one step", ANY_VIEW, ACTION_BACK, 1},
    {"next column; several", DATA, ACTION_NEXT_COLUMN, 2},
    {"earlier; later run", ANY_VIEW, ACTION_PREVIOUS_RUN, 2},
    {"make this the baseline", DATA, ACTION_BASELINE, 1},
    {"write to a file", DATA, ACTION_WRITE, 1},
    {"freeze the display", ANY_VIEW, ACTION_FREEZE, 1},
    {"quit; help; repaint", ANY_VIEW, ACTION_QUIT, 3},

    {"The program", LAUNCH | PROCESSES},
    {"run again; another way", LAUNCH, ACTION_RERUN, 2},
    {"type to it", LAUNCH, ACTION_TYPE, 1},
    {"next GHC process", PROCESSES, ACTION_NEXT_PROCESS, 1},
};

static unsigned where_now(const struct viewer *viewer)
{
    static const unsigned of_kind[VIEW_KINDS] = {
        [VIEW_GRAPH] = LAYERS,    [VIEW_TABLE] = BANDS,       [VIEW_FLAME] = FLAME,
        [VIEW_CHANGES] = CHANGES, [VIEW_FINDINGS] = FINDINGS, [VIEW_OUTPUT] = OUTPUT,
        [VIEW_OWNERS] = OWNERS,   [VIEW_THREADS] = THREADS,
    };
    const struct pane_ops *ops = viewer->pane->ops;
    const bool is_whole = !query_has_bands(&viewer->query) && !query_is_tree(&viewer->query);
    return (ops == &frame_table_pane         ? FRAMES
            : ops == &graph_pane && is_whole ? CURVES
                                             : of_kind[ops->kind]) |
           (viewer_tab(viewer)->is_program ? LAUNCH : 0) |
           (viewer_has_lanes(viewer) ? PROCESSES : 0);
}

static struct label keys_of(const struct viewer *viewer, const struct help_row *row)
{
    const struct key_map *map = viewer->keys;
    if (row->count > MOST_KEYS)
        return label_printf("%s to %s", key_label(map->keys[row->first][0]).text,
                            key_label(map->keys[row->first + row->count - 1][0]).text);
    struct label keys = {""};
    for (size_t i = 0; i < row->count; i++) {
        const key_code key = map->keys[row->first + i][0];
        keys = label_printf("%s%s%s", keys.text, i > 0 ? " " : "",
                            key == PRESS_NONE ? "(none)" : key_label(key).text);
    }
    return keys;
}

struct line {
    const struct help_row *row;
    int column;
    int y;
};

static int group_length(const struct help_row *heading, unsigned where)
{
    int length = 1;
    const struct help_row *row = heading + 1;
    while (row->count == 0)
        row++;
    for (; row < rows + COUNT_OF(rows) && row->count > 0; row++)
        length += (row->where & where) != 0;
    return length;
}

/* A group is never split. Returns the number of lines; the last tells how many columns they took.
 */
static size_t lay_out(unsigned where, int height, struct line *lines)
{
    struct line next = {0};
    size_t count = 0;
    for (next.row = rows; next.row < rows + COUNT_OF(rows); next.row++) {
        if (!(next.row->where & where))
            continue;
        if (next.row->count == 0 && next.y > 0) {
            const bool fits = next.y + 1 + group_length(next.row, where) <= height;
            next.column += !fits;
            next.y = fits ? next.y + 1 : 0;
        }
        lines[count++] = next;
        next.y++;
    }
    return count;
}

bool draw_help(struct viewer *viewer, struct grid *grid, size_t *scroll)
{
    const int most_columns = CLAMP(grid->width / NARROWEST_COLUMN, 1, 3);
    struct line lines[COUNT_OF(rows)];
    size_t count;
    int height = 0;
    do
        count = lay_out(where_now(viewer), ++height, lines);
    while (lines[count - 1].column >= most_columns);
    for (size_t i = 0; i < count; i++)
        height = MAX(height, lines[i].y + 1);
    *scroll = MIN(*scroll, (size_t)MAX(height - grid->height, 0));

    const int columns = lines[count - 1].column + 1;
    const int width = MIN(grid->width / columns, WIDEST_COLUMN);
    const int top = MAX(grid->height - height, 0) / 3 - (int)*scroll;
    for (const struct line *line = lines; line < lines + count; line++) {
        const int x = (grid->width - columns * width) / 2 + line->column * width + 1;
        const bool is_heading = line->row->count == 0;
        const struct label keys = is_heading ? (struct label){""} : keys_of(viewer, line->row);
        const int end = x + MAX(KEYS_WIDTH, utf8_width(str_of(keys.text), width));
        grid_text_right(grid, end, top + line->y, str_of(keys.text),
                        style_pen(grid->style, ROLE_ACCENT));
        grid_text(grid, end + 2, top + line->y, x + width - end - 3, str_of(line->row->text),
                  style_pen(grid->style, is_heading ? ROLE_STRONG : ROLE_PLAIN));
    }
    return height <= grid->height;
}
