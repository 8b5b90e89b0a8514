#include "watch/monitor/precautions.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/system.h"

/* It stays open, since a process that leaves no core may not open its own settings. */
static int score_file = -1;
static char usual_score[16];
static bool is_in_force;

void precautions_begin(void)
{
    if (score_file < 0) {
        score_file = open("/proc/self/oom_score_adj", O_RDWR | O_CLOEXEC);
        if (read(score_file, usual_score, sizeof usual_score - 1) <= 0)
            close_fd(&score_file);
    }
    prctl(PR_SET_DUMPABLE, 0);
    is_in_force = true;
    precautions_resume();
}

void precautions_end(void)
{
    precautions_suspend();
    is_in_force = false;
}

void precautions_suspend(void)
{
    if (is_in_force)
        write_all_at(score_file, str_of(usual_score), 0);
}

void precautions_resume(void)
{
    if (is_in_force)
        write_all_at(score_file, STR("1000"), 0);
}
