/* A core file, which gives one snapshot. */
#include <errno.h>
#include <unistd.h>

#include "app/producer.h"
#include "input/tail.h"

struct dump {
    struct core_reading *reading; /* NULL once it is over */
    bool record_failed;
};

static int prepare(struct input *input, struct buffer *error)
{
    if (strcmp(input->operand, "-") == 0 || access(input->operand, R_OK) == 0)
        return STATUS_DONE;
    fail(error, "%s: %s", input->name, strerror(errno));
    return STATUS_FAILED;
}

static bool reads(const struct input *input, const char *path)
{
    const char *executable = input->settings->executable;
    return same_path(input->operand, path) || (executable && same_path(executable, path));
}

static bool start(struct input *input, struct buffer *error)
{
    (void)error;
    ((struct dump *)input->state)->reading =
        core_reading_start(settings_core_request(input->settings, input->operand, true));
    return true;
}

static void stop(struct input *input)
{
    struct dump *dump = input->state;
    if (dump->reading)
        dump->record_failed = !core_reading_finish(dump->reading, input->profile, input->record);
    dump->reading = NULL;
}

static void attend(struct input *input)
{
    const struct dump *dump = input->state;
    if (dump->reading && core_reading_is_over(dump->reading))
        stop(input);
}

static void add_waits(const struct input *input, struct waits *waits)
{
    const struct dump *dump = input->state;
    if (dump->reading)
        waits_add(waits, core_reading_fd(dump->reading));
}

static void describe(struct input *input, struct input_status *status)
{
    const struct dump *dump = input->state;
    status->tab.is_live = status->is_active = dump->reading != NULL;
    status->tab.state = label_printf("%s", status->is_active ? "loading" : "core");
    status->tab.format = CORE_FORMAT;
    status->tab.awaits = "Reading the heap in the core file.";
    status->record_failed = dump->record_failed;
    status->is_hopeless = profile_run(input->profile)->has_failed;
}

const struct producer core_producer = {
    .state_size = sizeof(struct dump),
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .attend = attend,
    .add_waits = add_waits,
    .release = stop,
};
