/* What the reader of heaptrack's data shares with the code that runs heaptrack. */
#ifndef HEAPTOP_FORMAT_MEMORY_HEAPTRACK_H
#define HEAPTOP_FORMAT_MEMORY_HEAPTRACK_H

/* Ends the data if the interpreter failed. To heaptrack's own tools it is a comment. */
#define HEAPTRACK_FAILURE_LINE "# heaptrack_interpret failed"
/* heaptop puts this between programs that are to make one run. */
#define HEAPTRACK_NEXT_LINE "# heaptop: next program"

#endif
