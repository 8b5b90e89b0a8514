/* What the unit tests share: cmocka, finding files, and reading bytes as heaptop would. */
#ifndef HEAPTOP_TESTS_SUPPORT_H
#define HEAPTOP_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka's macro `fail` would hide the function of that name, and its fail_msg needs the macro. */
#include <cmocka.h>
#undef fail

#include "format/reader.h"
#include "model/profile.h"
#include "present/cells/style.h"
#include "query/query.h"

#define assert_that(condition, ...)                                                                \
    ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
#define assert_text(text, expected) check_text(text, expected, __FILE__, __LINE__)
#define assert_contains(text, part)                                                                \
    assert_that(strstr(text, part), "\"%s\" is not in:\n%s", part, text)
#define assert_lacks(text, part) assert_that(!strstr(text, part), "\"%s\" is in:\n%s", part, text)

_Noreturn void fail_test(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_text(struct str text, const char *expected, const char *file, int line);

/* The caller frees these paths. The second skips the test if there is no corpus. */
char *source_path(const char *relative);
char *corpus_path(const char *relative);
/* Unpacked, if it is compressed. */
struct buffer file_bytes(const char *path);
/* Every file in and below the directory, in order. */
void list_files(const char *directory, struct words *paths);

/* An input as it has been read, and a view of it. */
struct reading {
    struct view view;
    struct style style;
    struct query query;
    struct profile *profile;
    struct reader *reader;
    struct buffer output;
};

struct reading *reading_new(void);
void reading_free(struct reading *reading);
void reading_feed(struct reading *reading, struct str bytes);
/* These three have read to the end. */
struct reading *reading_of(struct str bytes);
struct reading *reading_of_file(const char *path);
struct reading *reading_of_case(const char *name);

struct run *reading_run(const struct reading *reading);
/* Of the last run, through the view as it is now. */
struct query *reading_query(struct reading *reading);
const struct series *reading_series(struct reading *reading);
/* NULL if the input cannot be written so. Both results are valid until the next such call. */
const char *reading_export(struct reading *reading, const char *kind);
const char *reading_page(struct reading *reading, int width, int height);

/* These fail the test if there is none of that name. */
size_t band_named(const struct series *series, const char *name);
const struct series *column_named(const struct run *run, const char *name);

#endif
