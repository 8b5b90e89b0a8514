/* What heaptop does to itself while it reads another program's heap. */
#ifndef HEAPTOP_WATCH_MONITOR_PRECAUTIONS_H
#define HEAPTOP_WATCH_MONITOR_PRECAUTIONS_H

/*
 * From now on heaptop leaves no core, which would hold some of that heap. And until the end,
 * it is the first process that the kernel kills when memory runs out.
 */
void precautions_begin(void);
void precautions_end(void);

/* These go round the start of another program, which would otherwise inherit that place. */
void precautions_suspend(void);
void precautions_resume(void);

#endif
