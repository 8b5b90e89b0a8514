/* The call profiles of a whole build, as one input. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "app/producer.h"
#include "base/system.h"
#include "watch/feed/merger.h"

struct build {
    struct merger *merger;
};

static void list(const struct settings *settings, struct words *operands)
{
    const struct words *inputs = &settings->inputs;
    if (!settings->merges)
        return;
    words_take(operands, inputs->count == 1 ? xstrdup(inputs->items[0])
                                            : xformat("%s and %s more", inputs->items[0],
                                                      format_grouped(inputs->count - 1).text));
}

static int prepare(struct input *input, struct buffer *error)
{
    const struct words *inputs = &input->settings->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->items[i], "-") != 0 && access(inputs->items[i], R_OK) != 0) {
            fail(error, "%s: %s", inputs->items[i], strerror(errno));
            return STATUS_FAILED;
        }
    }
    ((struct build *)input->state)->merger =
        merger_new(search_files(inputs->items, inputs->count),
                   settings_reader_options(input->settings), input->profile);
    return STATUS_DONE;
}

static bool reads(const struct input *input, const char *path)
{
    const struct merger *merger = ((struct build *)input->state)->merger;
    return merge_would_take(&merger->files, path, merger->options);
}

static bool start(struct input *input, struct buffer *error)
{
    (void)error;
    buffer_set(&profile_run(input->profile)->title, str_of(input->name));
    return true;
}

static void attend(struct input *input)
{
    merger_pump(((struct build *)input->state)->merger, clock_now() + TURN_SECONDS);
}

static void add_waits(const struct input *input, struct waits *waits)
{
    merger_add_waits(((struct build *)input->state)->merger, waits);
}

static void describe(struct input *input, struct input_status *status)
{
    const struct merger *merger = ((struct build *)input->state)->merger;
    const struct run *run = profile_run(input->profile);
    status->is_active = status->is_flooded = status->tab.is_live = !merger->is_over;
    status->is_hopeless = merger->is_over && run->has_failed && !run_has_data(run);
    status->tab.awaits = "Looking for call profiles.";
    status->tab.state = merger->is_over
                            ? label_printf("ended")
                            : label_printf("loading %.0f%%", floor(100 * merger_progress(merger)));
    if (!merger->is_over)
        status->progress = format_share(merger_progress(merger), 1);
}

static void stop(struct input *input)
{
    merger_stop(((struct build *)input->state)->merger);
}

static void release(struct input *input)
{
    merger_free(((struct build *)input->state)->merger);
}

const struct producer build_producer = {
    .list = list,
    .state_size = sizeof(struct build),
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .attend = attend,
    .add_waits = add_waits,
    .release = release,
};
