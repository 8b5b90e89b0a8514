#include "ghc/layout.h"

#include "base/alloc.h"

const struct version_layout version_layouts[] = {
    {"8.10 to 9.4", .fields = 14, .why_blocked_offset = 26, .block_info = 4, .id = 5, .bound = 7,
     .capability = 8, .transaction = 9, .exceptions = 10, .blocking_queues = 11},
    {"9.6 and 9.8", .fields = 15, .why_blocked_offset = 26, .block_info = 4, .id = 5, .bound = 7,
     .capability = 8, .transaction = 9, .label = 10, .exceptions = 11, .blocking_queues = 12},
    {"9.10 and 9.12", .fields = 16, .why_blocked_offset = 32, .block_info = 5, .id = 6, .bound = 8,
     .capability = 9, .transaction = 10, .label = 11, .exceptions = 12, .blocking_queues = 13},
};

const size_t version_layout_count = COUNT_OF(version_layouts);
