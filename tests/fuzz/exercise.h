/*
 * What the fuzz targets do with an input. It is a header so that the unit test that replays the
 * findings does exactly the same.
 */
#ifndef HEAPTOP_TESTS_EXERCISE_H
#define HEAPTOP_TESTS_EXERCISE_H

#include <stdlib.h>

#include "app/config.h"
#include "export/export.h"
#include "format/reader.h"
#include "model/profile.h"

/* Choices come from the input's hash, so that a plain profile is a valid seed. */
static inline unsigned take_choice(uint64_t *choices, unsigned count)
{
    const unsigned choice = (unsigned)(*choices % count);
    *choices /= count;
    return choice;
}

/* `format` is NULL to detect it. */
static inline struct profile *read_in_pieces(struct str bytes, const char *format)
{
    struct profile *profile =
        profile_new(&(struct profile_options){.journal_budget = (uint64_t)16 * MIB});
    struct reader *reader =
        reader_new(&(struct reader_options){.format = format}, profile_sink(profile, FROM_PROFILE));
    uint64_t choices = hash_bytes(bytes);
    const size_t piece = 1 + take_choice(&choices, 2000);
    const bool pauses = take_choice(&choices, 2);
    for (size_t at = 0; at < bytes.length; at += piece) {
        reader_feed(reader, str_head(str_from(bytes, at), piece), (double)at);
        if (pauses)
            reader_flush(reader, true);
    }
    reader_finish(reader);
    reader_free(reader);
    return profile;
}

static inline struct view choose_view(uint64_t *choices)
{
    struct view view = view_new();
    view.kind = (enum view_kind)take_choice(choices, VIEW_OUTPUT);
    view.order = (enum band_order)take_choice(choices, SORT_KINDS);
    view.group = (enum group_by)take_choice(choices, GROUP_KINDS);
    view.is_log = take_choice(choices, 4) == 0;
    view.is_percent = take_choice(choices, 4) == 0;
    view.as_lines = take_choice(choices, 4) == 0;
    view.is_inverted = take_choice(choices, 4) == 0;
    view.window = take_choice(choices, 4) == 0 ? 0.5 : 0;
    if (take_choice(choices, 3) == 0)
        words_add(&view.columns, STR("all"));
    if (take_choice(choices, 4) == 0)
        view_select(&view, STR("a"));
    return view;
}

static inline void export_once(struct query *query, const struct style *style, uint64_t *choices)
{
    unsigned count = 1;
    while (exporters[count])
        count++;
    /* Rendering with cairo takes a hundred times as long, and draws what svg does. */
    const struct exporter *kind = exporters[take_choice(choices, count)];
    kind = kind->is_picture ? &svg_exporter : kind;
    struct buffer error = {0};
    if (query->column_count > 0 && exporter_accepts(kind, query, &error)) {
        struct outfile *file = outfile_open("/dev/null");
        kind->write(&(struct export_job){
            .file = file, .query = query, .style = style, .run_number = 1, .is_first = true});
        outfile_discard(file);
    }
    buffer_free(&error);
}

/* Reads the bytes, then draws and exports them in some way. */
static inline void exercise_profile(struct str bytes, const char *format)
{
    struct profile *profile = read_in_pieces(bytes, format);
    uint64_t choices = hash_bytes(bytes) >> 12;
    struct view view = choose_view(&choices);
    struct style style = {.colours = take_choice(&choices, 2) ? 256 : 0};
    if (!theme_named(STR("dark"), &style.theme))
        abort();
    struct baseline baseline = {0};
    if (take_choice(&choices, 3) == 0)
        baseline_set_run(&baseline, profile->runs[0], "first");

    struct query query = {.view = &view};
    query_update(&query, (struct subject){.run = profile_run(profile),
                                          .name = "input",
                                          .waits = true,
                                          .baseline = baseline.name ? &baseline : NULL});
    const int width = 1 + (int)take_choice(&choices, 120);
    struct grid grid = grid_new(width, 1 + (int)take_choice(&choices, 30), &style);
    panes_draw_page(&grid, &query, NULL);
    grid_free(&grid);
    export_once(&query, &style, &choices);

    query_free(&query);
    baseline_free(&baseline);
    view_free(&view);
    profile_free(profile);
}

/* As a configuration, and as a summary saved for --baseline. */
static inline void exercise_settings(struct str bytes)
{
    struct buffer error = {0};
    struct settings settings = settings_new();
    if (!config_read(&settings, "input", bytes, true, &error) && error.length == 0)
        abort();
    settings_free(&settings);

    struct baseline baseline = {0};
    if (baseline_looks_like_summary(bytes))
        baseline_read_summary(&baseline, "input", bytes, &error);
    baseline_free(&baseline);
    buffer_free(&error);
}

#endif
