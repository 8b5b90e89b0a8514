#include "present/flame_key.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "format/frame_kind.h"
#include "present/colours.h"

/* Classes are counted among the first boxes, and by the start of a name. */
enum { COUNTED_BOXES = 4096, TELLING_BYTES = 256, COLOURED_CLASSES = MAX_KEY_ENTRIES - 1 };

struct step {
    const char *name;
    rgb colour;
    double up_to;
};

/* The change is a part of the larger of the two totals. */
static const struct step changes[] = {
    {"much less", 0x5F87FF, -0.4}, {"less", 0xAFD7FF, -1e-9},         {"same", 0xD0D0D0, 1e-9},
    {"more", 0xFFD7AF, 0.4},       {"much more", 0xFF5F5F, INFINITY},
};
static const struct step heats[] = {
    {"under 1%", 0xE8DDB5, 0.01},
    {"to 5%", 0xF5CB62, 0.05},
    {"to 20%", 0xF59B4C, 0.2},
    {"more", 0xE8634F, INFINITY},
};
static const rgb neutral = 0xBCBCBC;
static const rgb block = 0x8A8A8A;
static const rgb found = 0xFF5FFF;

static rgb colour_at(const struct step *steps, double value)
{
    while (value >= steps->up_to)
        steps++;
    return steps->colour;
}

static void add_steps(struct flame_key *key, const struct step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        key->entries[key->count++] = (struct key_entry){str_of(steps[i].name), steps[i].colour};
}

static struct str module_of(const struct tree *tree, uint32_t node)
{
    const struct source_place *place = tree_place(tree, tree->nodes[node].name);
    return place && place->module.length > 0
               ? place->module
               : band_name_module(str_head(tree_name(tree, node), TELLING_BYTES));
}

/* Among frames with classes, one that has none is a class of its own. */
static struct str class_of(const struct tree *tree, const struct flame_key *key, uint32_t node)
{
    const name_id class = tree->nodes[node].class;
    const enum frame_kind kind = frame_kind_of(tree->names, tree->nodes[node].name, class);
    return key->kind == KEY_OF_MODULES ? module_of(tree, node)
           : kind != FRAME_OTHER       ? str_of(frame_kind_names[kind])
           : class != NO_NAME          ? names_text(tree->names, class)
                                       : tree_name(tree, node);
}

static bool is_classifiable(const struct flame *flame, const struct flame_box *box)
{
    return box->small_count == 0 && flame_is_frame(flame, box->node);
}

static void choose_kind(const struct flame *flame, struct flame_key *key)
{
    double area = 0;
    double with_module = 0;
    for (size_t i = 0; i < MIN(flame->count, (size_t)COUNTED_BOXES); i++) {
        const struct flame_box *box = &flame->boxes[i];
        if (!is_classifiable(flame, box))
            continue;
        if (flame->tree->nodes[box->node].class != NO_NAME) {
            key->kind = KEY_OF_CLASSES;
            return;
        }
        area += box->right - box->left;
        with_module += module_of(flame->tree, box->node).length > 0 ? box->right - box->left : 0;
    }
    key->kind = with_module > area / 2 ? KEY_OF_MODULES : KEY_OF_HEAT;
}

struct tally {
    struct str name;
    double area;
};

static int by_area(const void *left, const void *right)
{
    const struct tally *a = left;
    const struct tally *b = right;
    return a->area != b->area ? ORDER(b->area, a->area) : str_compare(a->name, b->name);
}

/* Those that cover most of the picture get a colour each. */
static void add_classes(const struct flame *flame, struct flame_key *key, size_t rows, int width)
{
    const size_t counted = MIN(flame->count, (size_t)COUNTED_BOXES);
    struct tally *tallies = xcalloc(counted, sizeof *tallies);
    struct names seen = {0};
    bool has_others = flame->rows > rows;
    for (const struct flame_box *box = flame->boxes; box < flame->boxes + counted; box++) {
        if (!is_classifiable(flame, box) || box->row >= rows)
            continue;
        const struct str name = class_of(flame->tree, key, box->node);
        has_others = has_others || name.length == 0;
        if (name.length == 0)
            continue;
        struct tally *tally = &tallies[names_intern(&seen, str_head(name, TELLING_BYTES))];
        *tally = (struct tally){name, tally->area + box->right - box->left};
    }
    sort_array(tallies, seen.count, sizeof *tallies, by_area);

    struct palette palette = theme_palette(key->theme);
    struct str names[COLOURED_CLASSES];
    int slots[COLOURED_CLASSES];
    width -= (int)strlen(key->title) + KEY_ENTRY_CELLS + (int)strlen("other");
    for (size_t i = 0; i < MIN(MIN(seen.count, palette.size), (size_t)COLOURED_CLASSES); i++) {
        width -= KEY_ENTRY_CELLS + MIN(utf8_width(tallies[i].name, KEY_NAME_CELLS), KEY_NAME_CELLS);
        if (width >= 0)
            names[key->count++] = tallies[i].name;
    }
    /* Paler than as a band, since every frame has dark text on it. */
    rgb tints[MAX_PALETTE];
    for (size_t i = 0; i < palette.size; i++)
        tints[i] = rgb_tint(palette.colours[i]);
    palette.colours = tints;
    colours_assign(flame->query->class_colours,
                   (struct colour_request){names, key->count, NO_PLACE, palette,
                                           .is_excerpt = flame->top != TREE_ROOT,
                                           .all_touch = true},
                   slots);
    for (size_t i = 0; i < key->count; i++)
        key->entries[i] =
            (struct key_entry){names[i], tints[slots[i]], theme_colour(key->theme, slots[i])};
    if (has_others || seen.count > key->count)
        key->entries[key->count++] = (struct key_entry){STR("other"), neutral, neutral};
    names_free(&seen);
    free(tallies);
}

struct flame_key flame_key_of(const struct flame *flame, const struct theme *theme, size_t rows,
                              int width)
{
    struct flame_key key = {KEY_OF_CHANGES,
                            flame->earlier ? "by path, against the baseline"
                                           : "by name, against the baseline",
                            .theme = theme};
    const char *class_label = flame->tree->run->spec.class_label;
    if (theme->is_mono)
        return key;
    if (!flame->has_baseline)
        choose_kind(flame, &key);
    if (key.kind == KEY_OF_CHANGES) {
        add_steps(&key, changes, COUNT_OF(changes));
    } else if (key.kind == KEY_OF_HEAT) {
        key.title = "self";
        add_steps(&key, heats, COUNT_OF(heats));
    } else {
        key.title = key.kind == KEY_OF_MODULES ? "module" : class_label ? class_label : "class";
        add_classes(flame, &key, rows, width);
    }
    return key;
}

rgb flame_colour(const struct flame *flame, const struct flame_key *key,
                 const struct flame_box *box)
{
    const struct tree *tree = flame->tree;
    if (box->is_match)
        return key->theme->is_mono ? 0x121212 : found;
    if (box->small_count > 0)
        return block;
    if (!flame_is_frame(flame, box->node) || key->count == 0)
        return neutral;
    if (key->kind == KEY_OF_CHANGES)
        return colour_at(changes, flame_change(flame, box));
    if (key->kind == KEY_OF_HEAT)
        return colour_at(heats, (double)tree->nodes[box->node].self /
                                    (double)MAX(tree->nodes[TREE_ROOT].total, 1));
    const struct str class = class_of(tree, key, box->node);
    const uint32_t caller = tree->nodes[box->node].parent;
    const bool is_shaded = box->row % 2 == 0 && flame_is_frame(flame, caller) &&
                           str_equal(class_of(tree, key, caller), class);
    for (size_t i = 0; i < key->count; i++) {
        if (str_equal(key->entries[i].name, class))
            return is_shaded ? key->entries[i].shade : key->entries[i].colour;
    }
    return neutral;
}
