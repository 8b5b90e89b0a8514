#include "ghc/provenance_formats.h"

#include "base/alloc.h"

const struct provenance_format provenance_formats[] = {
    {"9.2", FORM_RECORDS, 64, {8, 16, 24, 32, 40, NO_SUCH_FIELD, 48}},
    {"9.6", FORM_INLINE, 40, {8, 12, 16, 20, 24, 28, 32}},
    {"9.8", FORM_SPLIT, 32, {0, 4, 8, 12, 16, 20, 24}},
    {"9.10 and 9.12", FORM_SPLIT, 24, {0, 4, 8, 12, NO_SUCH_FIELD, 16, 20}},
};

const size_t provenance_format_count = COUNT_OF(provenance_formats);
