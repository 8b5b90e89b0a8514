/* The YAML configuration, and the JSON summary that --baseline reads. */
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_settings((struct str){(const char *)data, size});
    return 0;
}
