#include "support.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "base/utf8.h"
#include "export/export.h"
#include "input/unpack.h"

enum { LARGEST_FILE = 256 * MIB };

void fail_test(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_test(file, line, "%.15g is not within %g of %.15g", value, tolerance, expected);
}

void check_text(struct str text, const char *expected, const char *file, int line)
{
    if (!str_is(text, expected))
        fail_test(file, line, "\"%.*s\" is not \"%s\"", STR_ARG(text), expected);
}

/* Runs before main, so that no test program can forget it. */
__attribute__((constructor)) static void use_locale(void)
{
    utf8_use_locale();
}

char *source_path(const char *relative)
{
    const char *source = getenv("HEAPTOP_SOURCE");
    return xformat("%s/%s", source ? source : ".", relative);
}

char *corpus_path(const char *relative)
{
    const char *shared = getenv("HEAPTOP_SHARED");
    if (!shared || access(shared, R_OK) != 0)
        skip();
    return xformat("%s/corpus/%s", shared ? shared : ".", relative);
}

struct buffer file_bytes(const char *path)
{
    struct buffer packed = {0};
    struct buffer bytes = {0};
    struct buffer error = {0};
    assert_that(read_file(path, LARGEST_FILE, &packed), "cannot read %s", path);
    struct unpacker *unpacker = unpacker_new();
    unpacker_give(unpacker, buffer_str(&packed));
    for (struct str piece; unpacker_take(unpacker, &piece, &error) == UNPACK_DATA;)
        buffer_add(&bytes, piece);
    buffer_add(&bytes, unpacker_flush(unpacker));
    assert_that(error.length == 0, "%s: %s", path, buffer_text(&error));
    unpacker_free(unpacker);
    buffer_free(&packed);
    return bytes;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void list_files(const char *directory, struct words *paths)
{
    struct words directories = {0};
    words_add(&directories, str_of(directory));
    for (size_t i = 0; i < directories.count; i++) {
        DIR *listing = opendir(directories.items[i]);
        assert_that(listing, "cannot list %s", directories.items[i]);
        for (const struct dirent *entry; (entry = readdir(listing));) {
            char *path = xformat("%s/%s", directories.items[i], entry->d_name);
            struct stat status;
            if (entry->d_name[0] != '.' && stat(path, &status) == 0)
                words_add(S_ISDIR(status.st_mode) ? &directories : paths, str_of(path));
            free(path);
        }
        closedir(listing);
    }
    words_free(&directories);
    sort_array((void *)paths->items, paths->count, sizeof *paths->items, compare_paths);
}

struct reading *reading_new(void)
{
    struct reading *reading = xcalloc(1, sizeof *reading);
    reading->view = view_new();
    assert_true(theme_named(STR("dark"), &reading->style.theme));
    reading->query = (struct query){.view = &reading->view};
    reading->profile = profile_new(
        &(struct profile_options){.pins = &reading->view.pins, .journal_budget = UINT64_MAX});
    reading->reader =
        reader_new(&(struct reader_options){0}, profile_sink(reading->profile, FROM_PROFILE));
    return reading;
}

void reading_free(struct reading *reading)
{
    query_free(&reading->query);
    reader_free(reading->reader);
    profile_free(reading->profile);
    view_free(&reading->view);
    buffer_free(&reading->output);
    free(reading);
}

void reading_feed(struct reading *reading, struct str bytes)
{
    /* A copy of the exact size, so that a sanitizer sees a parser read past it or hold on to it. */
    char *copy = memcpy(xresize(NULL, MAX(bytes.length, 1), 1), bytes.at, bytes.length);
    reader_feed(reading->reader, (struct str){copy, bytes.length}, 0);
    free(copy);
}

struct reading *reading_of(struct str bytes)
{
    struct reading *reading = reading_new();
    reading_feed(reading, bytes);
    reader_finish(reading->reader);
    return reading;
}

struct reading *reading_of_file(const char *path)
{
    struct buffer bytes = file_bytes(path);
    struct reading *reading = reading_of(buffer_str(&bytes));
    buffer_free(&bytes);
    return reading;
}

struct reading *reading_of_case(const char *name)
{
    char *directory = source_path("tests/cases");
    char *path = xformat("%s/%s", directory, name);
    struct reading *reading = reading_of_file(path);
    free(path);
    free(directory);
    return reading;
}

struct run *reading_run(const struct reading *reading)
{
    return profile_run(reading->profile);
}

struct query *reading_query(struct reading *reading)
{
    query_update(&reading->query,
                 (struct subject){.run = reading_run(reading), .name = "input", .waits = true});
    return &reading->query;
}

const struct series *reading_series(struct reading *reading)
{
    struct query *query = reading_query(reading);
    assert_true(query->column_count > 0);
    return query_series(query, query->columns[0]);
}

const char *reading_export(struct reading *reading, const char *kind)
{
    const struct exporter *exporter = exporter_named(str_of(kind));
    struct query *query = reading_query(reading);
    if (query->column_count == 0 || !exporter_accepts(exporter, query, &reading->output))
        return NULL;

    struct outfile file = {.fd = temporary_file()};
    exporter->write(&(struct export_job){.file = &file,
                                         .query = query,
                                         .style = &reading->style,
                                         .run_number = 1,
                                         .is_first = true});
    buffer_truncate(&reading->output, 0);
    assert_true(lseek(file.fd, 0, SEEK_SET) == 0);
    assert_true(read_to_end(file.fd, LARGEST_FILE, &reading->output));
    buffer_add(&reading->output, buffer_str(&file.text));
    buffer_free(&file.text);
    close_fd(&file.fd);
    return buffer_text(&reading->output);
}

const char *reading_page(struct reading *reading, int width, int height)
{
    struct grid grid = grid_new(width, height, &reading->style);
    panes_draw_page(&grid, reading_query(reading), NULL);
    buffer_truncate(&reading->output, 0);
    grid_write(&grid, &reading->output);
    grid_free(&grid);
    return buffer_text(&reading->output);
}

size_t band_named(const struct series *series, const char *name)
{
    const size_t band = series_band_of(series, names_find(series->names, str_of(name)));
    assert_that(band != NO_BAND, "there is no band %s", name);
    return band;
}

const struct series *column_named(const struct run *run, const char *name)
{
    const size_t column = run_column_named(run, name);
    assert_that(column != NO_COLUMN, "there is no column %s", name);
    return run->columns[column]->series;
}
