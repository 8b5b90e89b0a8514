#include "support.h"

#include <dirent.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "chart/draw.h"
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

void require_utf8_locale(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8") && !setlocale(LC_CTYPE, "en_US.UTF-8"))
        skip();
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

struct viewer *viewer_new(void)
{
    struct viewer *viewer = xcalloc(1, sizeof *viewer);
    viewer->view = view_new();
    assert_true(theme_named(STR("dark"), &viewer->style.theme));
    viewer->scene = (struct scene){.view = &viewer->view, .style = &viewer->style};
    viewer->profile = profile_new(
        &(struct profile_options){.pins = &viewer->view.pins, .journal_budget = UINT64_MAX});
    viewer->reader = reader_new(&(struct reader_options){0}, &viewer->profile->sink);
    return viewer;
}

void viewer_free(struct viewer *viewer)
{
    scene_free(&viewer->scene);
    reader_free(viewer->reader);
    profile_free(viewer->profile);
    view_free(&viewer->view);
    buffer_free(&viewer->output);
    free(viewer);
}

void viewer_feed(struct viewer *viewer, struct str bytes)
{
    /* A copy of the exact size, so that a sanitizer sees a parser read past it or hold on to it. */
    char *copy = memcpy(xresize(NULL, MAX(bytes.length, 1), 1), bytes.at, bytes.length);
    reader_feed(viewer->reader, (struct str){copy, bytes.length}, 0);
    free(copy);
}

struct viewer *viewer_of(struct str bytes)
{
    struct viewer *viewer = viewer_new();
    viewer_feed(viewer, bytes);
    reader_finish(viewer->reader);
    return viewer;
}

struct viewer *viewer_of_file(const char *path)
{
    struct buffer bytes = file_bytes(path);
    struct viewer *viewer = viewer_of(buffer_str(&bytes));
    buffer_free(&bytes);
    return viewer;
}

struct viewer *viewer_of_case(const char *name)
{
    char *directory = source_path("tests/cases");
    char *path = xformat("%s/%s", directory, name);
    struct viewer *viewer = viewer_of_file(path);
    free(path);
    free(directory);
    return viewer;
}

struct run *viewer_run(const struct viewer *viewer)
{
    return profile_run(viewer->profile);
}

struct scene *viewer_scene(struct viewer *viewer)
{
    scene_aim(&viewer->scene,
              (struct subject){.run = viewer_run(viewer), .name = "input", .waits = true});
    return &viewer->scene;
}

const struct series *viewer_series(struct viewer *viewer)
{
    struct scene *scene = viewer_scene(viewer);
    assert_true(scene->column_count > 0);
    return scene_series(scene, scene->columns[0]);
}

const char *viewer_export(struct viewer *viewer, const char *kind)
{
    const struct exporter *exporter = exporter_named(str_of(kind));
    struct scene *scene = viewer_scene(viewer);
    if (scene->column_count == 0 || !exporter_accepts(exporter, scene, &viewer->output))
        return NULL;

    struct outfile file = {.fd = temporary_file()};
    exporter->write(
        &(struct export_job){.file = &file, .scene = scene, .run_number = 1, .is_first = true});
    buffer_truncate(&viewer->output, 0);
    assert_true(lseek(file.fd, 0, SEEK_SET) == 0);
    assert_true(read_to_end(file.fd, LARGEST_FILE, &viewer->output));
    buffer_add(&viewer->output, buffer_str(&file.text));
    buffer_free(&file.text);
    close_fd(&file.fd);
    return buffer_text(&viewer->output);
}

const char *viewer_page(struct viewer *viewer, int width, int height)
{
    struct grid grid = grid_new(width, height, &viewer->style);
    draw_page(&grid, viewer_scene(viewer));
    buffer_truncate(&viewer->output, 0);
    grid_write(&grid, &viewer->output);
    grid_free(&grid);
    return buffer_text(&viewer->output);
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
