#include "watch/core/core_reading.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/monitor/precautions.h"
#include "watch/monitor/recorder.h"

struct core_reading {
    struct core_request request;
    struct core_result result;
    pthread_t thread;
    atomic_bool is_abandoned;
    atomic_bool is_over;
    int news_pipe[2];
};

static void *examine(void *argument)
{
    struct core_reading *reading = argument;
    core_examine(reading->request, &reading->is_abandoned, &reading->result);
    atomic_store(&reading->is_over, true);
    write_all(reading->news_pipe[1], STR("!"));
    return NULL;
}

struct core_reading *core_reading_start(struct core_request request)
{
    struct core_reading *reading = xcalloc(1, sizeof *reading);
    reading->request = request;
    precautions_begin();
    open_pipe(reading->news_pipe);
    reading->thread = spawn_thread(examine, reading);
    return reading;
}

int core_reading_fd(const struct core_reading *reading)
{
    return reading->news_pipe[0];
}

bool core_reading_is_over(const struct core_reading *reading)
{
    return atomic_load(&reading->is_over);
}

static bool record_result(const struct core_result *result, struct profile *profile, int record)
{
    const struct snapshot *snapshot = &result->taken->snapshot;
    struct recorder *recorder = recorder_new(profile, buffer_str(&result->subject));
    recorder_keep_in(recorder, record >= 0 ? fcntl(record, F_DUPFD_CLOEXEC, 0) : -1);
    recorder_add_census_columns(recorder);
    recorder_set_subject(recorder, 0, buffer_text(&result->subject));
    recorder_add_resident(recorder, 0, snapshot->account[ACCOUNT_RSS]);
    recorder_add_snapshot(recorder, 0, result->taken);
    /* A core is one moment, so no peak can have come and gone unseen. */
    if (snapshot->unread == 0)
        recorder_add_bound(recorder, 0, (uint64_t)snapshot->account[ACCOUNT_LIVE]);
    for (size_t i = 0; i < result->warnings.count; i++)
        recorder_warn(recorder, result->warnings.items[i]);
    recorder_end(recorder, false);
    profile_run(profile)->is_damaged = result->is_cut;
    const bool is_written = !recorder_has_failed(recorder);
    recorder_free(recorder);
    return is_written;
}

bool core_reading_finish(struct core_reading *reading, struct profile *profile, int record)
{
    const bool is_over = core_reading_is_over(reading);
    atomic_store(&reading->is_abandoned, true);
    pthread_join(reading->thread, NULL);
    precautions_end();

    struct core_result *result = &reading->result;
    bool is_written = true;
    if (is_over && result->taken)
        is_written = record_result(result, profile, record);
    else
        profile_add_note(profile, NOTE_FAILURE,
                         is_over ? buffer_text(&result->error)
                                 : "reading was stopped before the snapshot was finished");
    core_result_free(result);
    close(reading->news_pipe[0]);
    close(reading->news_pipe[1]);
    free(reading);
    return is_written;
}
