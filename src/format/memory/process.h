/* What the reader and the writer of a recorded process agree on. */
#ifndef HEAPTOP_FORMAT_MEMORY_PROCESS_H
#define HEAPTOP_FORMAT_MEMORY_PROCESS_H

#define RECORDING_MARK "heaptop process"

enum { RECORDING_VERSION = 1 };
/* Small objects, large objects, pinned, compact regions, nursery, free, block tables. */
enum { BLOCK_USES = 7 };

#endif
