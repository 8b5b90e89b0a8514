/* The parser that HEAPTOP_FUZZ_FORMAT names, or without it detection; then a chart and an export.
 */
#include "base/utf8.h"
#include "exercise.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    utf8_use_locale();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *format = getenv("HEAPTOP_FUZZ_FORMAT");
    if (format && !format_named(str_of(format)))
        fatal("HEAPTOP_FUZZ_FORMAT: there is no format \"%s\"", format);
    exercise_profile((struct str){(const char *)data, size}, format);
    return 0;
}
