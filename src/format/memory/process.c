/*
 * What heaptop itself measures of a process: resident memory, censuses and snapshots. Live
 * measurements pass through this parser too, so a recording shows exactly what was seen.
 * heaptop-formats(7) has the grammar. A census lists only the bands that have changed.
 */
#include <stdlib.h>

#include "format/memory/process.h"
#include "format/memory/snapshot_records.h"

enum { RESIDENT, CENSUS, OBJECTS, BLOCKS, MAJORS, COLUMNS };

struct known_band {
    name_id name;
    int64_t bytes;
    int64_t objects;
    struct band_facts facts; /* its texts are in `texts` */
};

struct recording {
    struct known_band *bands; /* by the recording's own numbers */
    size_t band_count;
    size_t band_capacity;
    struct names texts;
    bool has_census_columns;
    bool may_have_snapshots;
    struct snapshot_records snapshots;

    struct run_spec spec;
    struct buffer title;
    struct parser *lanes[MAX_LANES]; /* for the processes beside the first, from 1 */
    size_t lane_end;

    bool in_census;
    double time;
    int64_t majors;
    int64_t last_majors; /* -1 before a process's first census */
    int64_t blocks[BLOCK_USES];
};

static const struct run_spec run = {
    .format = "process",
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .marks_end = true,
    .empty_end_hint = "The program ended before its memory could be measured.",
};

static const struct column_spec columns[COLUMNS] = {
    [RESIDENT] = {"rss", UNIT_BYTES, .is_measured = true, .is_resident_memory = true,
                  .meter = "rss"},
    [CENSUS] = {"census", UNIT_BYTES, .key = KEYED_BY_NAME, .is_measured = true,
                .is_outside_census = true, .is_preferred = true, .has_ghc_names = true,
                .counts_in = "objects", .blocks_in = "blocks", .majors_in = "major-gcs",
                .stands_for = "heap"},
    [OBJECTS] = {"objects", UNIT_COUNT, .key = KEYED_BY_NAME, .is_measured = true,
                 .has_ghc_names = true, .majors_in = "major-gcs"},
    [BLOCKS] = {"blocks", UNIT_BYTES, .key = KEYED_BY_NAME, .is_measured = true,
                .meter = "heap size"},
    [MAJORS] = {"major-gcs", UNIT_COUNT, .stepped = true, .is_measured = true,
                .judged_by = "census", .meter = "major GCs"},
};

const char *const block_use_names[BLOCK_USES] = {
    "small objects", "large objects", "pinned",       "compact regions",
    "nursery",       "free",          "block tables",
};

static bool claims_line(struct str line)
{
    return str_starts(line, RECORDING_MARK "\t");
}

static struct str field(struct str *line)
{
    return str_cut(line, '\t');
}

static bool count_field(struct parser *parser, struct str *line, int64_t *count)
{
    return parser_count(parser, field(line), count);
}

/* NULL unless the text is the number of a band that has been named. */
static struct known_band *band_numbered(const struct recording *recording, struct str text)
{
    int64_t number;
    return parse_count(text, &number) == NUMBER_OK && (uint64_t)number < recording->band_count
               ? &recording->bands[number]
               : NULL;
}

static void abandon_open(struct parser *parser, const char *reason)
{
    struct recording *recording = parser->state;
    if (recording->in_census)
        parser_note(parser, NOTE_DAMAGE, "%s inside the census at %s s, which is left out", reason,
                    format_real(recording->time).text);
    if (recording->snapshots.is_open)
        parser_note(parser, NOTE_DAMAGE, "%s inside the snapshot at %s s, which is left out",
                    reason, format_real(recording->snapshots.snapshot.time).text);
    recording->in_census = recording->snapshots.is_open = false;
}

static void free_heap(struct recording *recording)
{
    free(recording->bands);
    names_free(&recording->texts);
    snapshot_records_free(&recording->snapshots);
}

static void free_lanes(struct recording *recording)
{
    for (; recording->lane_end > 1; recording->lane_end--) {
        struct parser *lane = recording->lanes[recording->lane_end - 1];
        free_heap(lane->state);
        free(lane->state);
        sample_builder_free(&lane->sample);
        free(lane);
    }
}

static void release(struct parser *parser)
{
    struct recording *recording = parser->state;
    free_lanes(recording);
    free_heap(recording);
    buffer_free(&recording->title);
}

static void begin(struct parser *parser, struct run_spec spec, struct str title)
{
    *(struct recording *)parser->state = (struct recording){
        .may_have_snapshots = true,
        .spec = spec,
        .snapshots.first_column = COLUMNS,
        .lane_end = 1,
        .last_majors = -1,
    };
    parser_begin_run(parser, &spec, columns, 1);
    TELL(parser, set_title, title);
}

static bool read_header(struct parser *parser, struct str line)
{
    int64_t version;
    if (!count_field(parser, &line, &version))
        return false;
    if (version > RECORDING_VERSION) {
        parser_note(parser, NOTE_FAILURE, "this recording is from a later heaptop (version %jd)",
                    (intmax_t)version);
        return true;
    }
    abandon_open(parser, "a new run starts");
    release(parser);
    struct run_spec spec = run;
    spec.has_command_title = version < 2;
    begin(parser, spec, line);
    ((struct recording *)parser->state)->may_have_snapshots = version >= 2;
    buffer_set(&((struct recording *)parser->state)->title, line);
    return true;
}

static bool read_resident(struct parser *parser, struct str line)
{
    double time;
    int64_t bytes;
    if (!parse_real(field(&line), &time) || !parser_count(parser, line, &bytes))
        return false;
    const struct recording *recording = parser->state;
    for (size_t i = 0; i < recording->lane_end; i++)
        parser_send_value(i > 0 ? recording->lanes[i] : parser, RESIDENT, time,
                          (struct decimal){bytes, 0});
    return true;
}

/* Stored recordings may name a default column here, which is no longer for them to choose. */
static bool read_columns(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    (void)line;
    for (size_t i = CENSUS; i < COLUMNS; i++)
        TELL(parser, define_column, i, &columns[i]);
    if (recording->may_have_snapshots)
        snapshot_records_define_columns(&recording->snapshots, parser);
    return recording->has_census_columns = true;
}

static bool read_subject(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    double time;
    if (!parse_real(field(&line), &time))
        return false;
    for (size_t i = 0; i < recording->band_count; i++)
        recording->bands[i].bytes = recording->bands[i].objects = 0;
    snapshot_records_start_afresh(&recording->snapshots);
    recording->last_majors = -1;
    TELL(parser, set_subject, time, line);
    return true;
}

static bool read_forget(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    const bool is_resident = str_is(line, "rss");
    if (!is_resident && !(str_is(line, "census") && recording->has_census_columns))
        return false;
    const size_t end = COLUMNS + (recording->may_have_snapshots ? SNAPSHOT_COLUMNS : 0);
    for (size_t i = is_resident ? RESIDENT : CENSUS; i < (is_resident ? CENSUS : end); i++)
        TELL(parser, clear_column, i);
    if (is_resident) {
        TELL(parser, define_column, RESIDENT, &columns[RESIDENT]);
    } else {
        free_lanes(recording);
        parser->sink->ops->forget_subjects(parser->sink);
        recording->last_majors = -1;
        for (size_t i = 0; i < recording->band_count; i++) {
            struct known_band *band = &recording->bands[i];
            *band = (struct known_band){.name = band->name};
            TELL(parser, describe_band, band->name, &band->facts);
        }
    }
    return true;
}

static bool read_other_processes(struct parser *parser, struct str line)
{
    struct column_spec spec = columns[RESIDENT];
    spec.includes_other_growth = true;
    TELL(parser, define_column, RESIDENT, &spec);
    return line.length == 0;
}

static bool read_band(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    int64_t number;
    if (!count_field(parser, &line, &number) || (uint64_t)number != recording->band_count ||
        number >= MAX_BANDS)
        return false;
    const name_id name = parser_band(parser, line);
    RESERVE(recording->bands, recording->band_capacity, recording->band_count + 1);
    recording->bands[recording->band_count++] = (struct known_band){.name = name};
    return true;
}

static struct str kept_field(struct recording *recording, struct str *line)
{
    const struct str text = field(line);
    const name_id id =
        names_intern(&recording->texts, names_full(&recording->texts) ? STR("") : text);
    return names_text(&recording->texts, id);
}

static bool read_place(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    struct known_band *band = band_numbered(recording, field(&line));
    const struct str flags = field(&line);
    int64_t number;
    if (!band || !count_field(parser, &line, &number) || number > UINT32_MAX)
        return false;
    struct source_place *place = &band->facts.place;
    *place = (struct source_place){
        .line = (uint32_t)number, .is_near = str_has(flags, "n"), .is_own = str_has(flags, "o")};
    place->module = kept_field(recording, &line);
    place->function = kept_field(recording, &line);
    place->file = kept_field(recording, &line);
    TELL(parser, describe_band, band->name, &band->facts);
    return true;
}

/* The first version has holders that were guessed from a sample of pointers, and often wrongly. */
static bool pass_over(struct parser *parser, struct str line)
{
    (void)parser;
    (void)line;
    return true;
}

static bool read_census(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    abandon_open(parser, "another begins");
    bool is_valid = recording->has_census_columns && parse_real(field(&line), &recording->time) &&
                    count_field(parser, &line, &recording->majors);
    for (size_t i = 0; i < BLOCK_USES && is_valid; i++)
        is_valid = count_field(parser, &line, &recording->blocks[i]);
    return recording->in_census = is_valid;
}

static bool read_value(struct parser *parser, struct str line)
{
    const struct recording *recording = parser->state;
    struct known_band *band = band_numbered(recording, field(&line));
    return band && count_field(parser, &line, &band->bytes) &&
           parser_count(parser, line, &band->objects);
}

static bool read_end(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    if (recording->snapshots.is_open && line.length == 0) {
        snapshot_records_end(&recording->snapshots, parser);
        return true;
    }
    if (!recording->in_census || line.length > 0)
        return false;
    recording->in_census = false;
    for (size_t column = CENSUS; column <= OBJECTS; column++) {
        for (size_t i = 0; i < recording->band_count; i++) {
            const struct known_band *band = &recording->bands[i];
            if (band->bytes > 0)
                sample_builder_add(&parser->sample, band->name,
                                   column == CENSUS ? band->bytes : band->objects);
        }
        parser_send_sample(parser, column, recording->time);
    }
    for (size_t i = 0; i < BLOCK_USES; i++) {
        const name_id use =
            recording->blocks[i] > 0 ? parser_band(parser, str_of(block_use_names[i])) : NO_NAME;
        if (use != NO_NAME)
            sample_builder_add(&parser->sample, use, recording->blocks[i]);
    }
    parser_send_sample(parser, BLOCKS, recording->time);
    parser_send_value(parser, MAJORS, recording->time, (struct decimal){recording->majors, 0});
    if (recording->last_majors >= 0 && recording->majors > recording->last_majors)
        TELL(parser, add_marker, recording->time, STR("major GC"), true);
    recording->last_majors = recording->majors;
    return true;
}

static bool read_warning(struct parser *parser, struct str line)
{
    char *text = str_copy(line);
    TELL(parser, add_note, NOTE_WARNING, text);
    free(text);
    return true;
}

static bool read_gap(struct parser *parser, struct str line)
{
    double time;
    if (!parse_real(line, &time))
        return false;
    TELL(parser, add_gap, time);
    return true;
}

/* These two come before any lane. */
static bool read_clock(struct parser *parser, struct str line)
{
    struct run_spec *spec = &((struct recording *)parser->state)->spec;
    const bool is_valid =
        parse_real(line, &spec->started) && calendar_of_epoch(spec->started).kind != CALENDAR_NONE;
    spec->started = is_valid ? spec->started : 0;
    TELL(parser, describe_run, spec);
    return true;
}

static bool read_thinned(struct parser *parser, struct str line)
{
    struct run_spec *spec = &((struct recording *)parser->state)->spec;
    if (!parse_real(line, &spec->thinned_spacing))
        return false;
    TELL(parser, describe_run, spec);
    char *text =
        xformat("The past is thinned to the highest and the lowest measurement in each %s.",
                format_time(spec->thinned_spacing, UNIT_SECONDS).text);
    TELL(parser, replace_hint, "The past is thinned", text);
    free(text);
    return true;
}

static bool read_ended(struct parser *parser, struct str line)
{
    char *text = xformat("How it ended: %.*s", STR_ARG(line));
    TELL(parser, replace_hint, "How it ended: ", text);
    free(text);
    return true;
}

static bool read_stopped(struct parser *parser, struct str line)
{
    parser->sink->ops->stop_run(parser->sink);
    return line.length == 0;
}

static bool read_done(struct parser *parser, struct str line)
{
    parser_end_run(parser);
    return line.length == 0;
}

struct record_kind {
    const char *keyword;
    bool (*read)(struct parser *parser, struct str rest);
};

static const struct record_kind tree_records[] = {
    {"rss", read_resident},
    {"columns", read_columns},
    {"forget", read_forget},
    {"warning", read_warning},
    {"company", read_other_processes},
    {"gap", read_gap},
    {"stopped", read_stopped},
    {"done", read_done},
    {"clock", read_clock},
    {"thinned", read_thinned},
    {"ended", read_ended},
};

static const struct record_kind heap_records[] = {
    {"subject", read_subject}, {"band", read_band},     {"place", read_place},
    {"holders", pass_over},    {"census", read_census}, {"end", read_end},
};

static bool read_heap_record(struct parser *parser, struct str line)
{
    if (line.length > 0 && is_digit(line.at[0]))
        return read_value(parser, line);
    const struct str keyword = field(&line);
    for (size_t i = 0; i < COUNT_OF(heap_records); i++) {
        if (str_is(keyword, heap_records[i].keyword))
            return heap_records[i].read(parser, line);
    }
    if (str_is(keyword, "snapshot"))
        abandon_open(parser, "another begins");
    return snapshot_records_read(&((struct recording *)parser->state)->snapshots, parser, keyword,
                                 line);
}

/* A lane's parser lacks the place in the input, so its faults are told as the tree's. */
static bool read_in_lane(struct parser *parser, struct str line)
{
    struct recording *recording = parser->state;
    int64_t number;
    if (!count_field(parser, &line, &number) || number == 0 || number >= MAX_LANES ||
        (size_t)number > recording->lane_end || !recording->has_census_columns)
        return false;
    if ((size_t)number == recording->lane_end) {
        struct parser *lane = recording->lanes[recording->lane_end++] = xcalloc(1, sizeof *lane);
        lane->state = xcalloc(1, sizeof *recording);
        lane->sink = TELL(parser, lane, (size_t)number);
        begin(lane, recording->spec, buffer_str(&recording->title));
        read_columns(lane, STR(""));
        read_other_processes(lane, STR(""));
    }
    return read_heap_record(recording->lanes[number], line) && !recording->lanes[number]->failed;
}

static bool read_record(struct parser *parser, struct str line)
{
    struct str rest = line;
    const struct str keyword = field(&rest);
    if (str_is(keyword, RECORDING_MARK))
        return read_header(parser, rest);
    if (!parser->names)
        return false;
    if (line.at[0] == LANE_MARK)
        return read_in_lane(parser, str_between(line.at + 1, str_end(line)));
    for (size_t i = 0; i < COUNT_OF(tree_records); i++) {
        if (str_is(keyword, tree_records[i].keyword))
            return tree_records[i].read(parser, rest);
    }
    return read_heap_record(parser, line);
}

/* Every census builds on the one before, so nothing after a fault could be trusted. */
static void read_line(struct parser *parser, struct str line)
{
    if (parser->line_is_cut && !str_is(line, "done") && !str_is(line, "end")) {
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a line");
        return;
    }
    if (line.length == 0 || read_record(parser, line))
        return;
    if (parser->names)
        parser_note(parser, NOTE_FAILURE, "the line is malformed, and what follows depends on it");
    else
        parser_skip(parser, line);
}

static void finish(struct parser *parser)
{
    abandon_open(parser, "the input ends");
}

static void resync(struct parser *parser)
{
    parser_note(parser, NOTE_FAILURE, "a recording cannot be read past missing data");
}

const struct format process_format = {
    .name = "process",
    .state_size = sizeof(struct recording),
    .claims_line = claims_line,
    .line = read_line,
    .resync = resync,
    .finish = finish,
    .release = release,
};
