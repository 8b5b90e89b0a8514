#include "input/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "input/core_bytes.h"
#include "input/spool.h"

enum { CHUNK_BYTES = 128 * KIB, RETRY_MS = 20, LEAVE_MS = 2000 };

/*
 * A writer this far ahead of a viewer that is still reading is copying a file, not running a
 * program. It is throttled to the viewer's pace, which loses nothing, unless the viewer stalls.
 * So is any writer for which the spool has no room.
 */
static const uint64_t throttle_bytes = 256 * (uint64_t)MIB;
static const double stalled_seconds = 0.5;

struct relay {
    struct relay_setup setup;
    int viewer; /* -1 once it has gone */
    struct spool spool;
    double last_sent;
    struct str unspooled; /* the chunk last read, while it waits for room */
    bool has_read;
    bool is_core;    /* a heap must not reach the spool or the recording, so nothing is kept */
    bool read_again; /* poll can miss the end of a writer that came while the FIFO was reopened */
    /* Messages that found no room yet. They go out in this order, before any more data. */
    int pending_record_error;
    int pending_gap_cause;
    bool has_pending_writer_left;
};

static bool push(struct relay *relay, enum relay_message message, uint32_t value, struct str body)
{
    const struct relay_header header = {message, value};
    return spool_push(&relay->spool, (struct str){(const char *)&header, sizeof header}, body);
}

static bool push_pending(struct relay *relay)
{
    if (relay->pending_record_error &&
        !push(relay, RELAY_RECORD_FAILED, (uint32_t)relay->pending_record_error, STR("")))
        return false;
    relay->pending_record_error = 0;
    if (relay->pending_gap_cause &&
        !push(relay, RELAY_GAP, (uint32_t)relay->pending_gap_cause, STR("")))
        return false;
    relay->pending_gap_cause = 0;
    if (relay->has_pending_writer_left && !push(relay, RELAY_WRITER_LEFT, 0, STR("")))
        return false;
    relay->has_pending_writer_left = false;
    return true;
}

static bool viewer_is_reading(const struct relay *relay)
{
    return clock_now() - relay->last_sent < stalled_seconds;
}

static void spool_chunk(struct relay *relay)
{
    const struct str bytes = relay->unspooled;
    if (bytes.length > 0 && relay->viewer >= 0 &&
        !(push_pending(relay) && push(relay, RELAY_DATA, (uint32_t)bytes.length, bytes))) {
        const int cause = errno;
        if (viewer_is_reading(relay))
            return;
        relay->pending_gap_cause = cause;
    }
    relay->unspooled.length = 0;
}

static void forward(struct relay *relay, struct str bytes)
{
    if (relay->setup.refuses_core && !relay->has_read && starts_core(bytes))
        relay->is_core = push(relay, RELAY_CORE, 0, STR(""));
    relay->has_read = true;
    if (relay->is_core)
        return;
    if (relay->setup.record >= 0 && !write_all(relay->setup.record, bytes)) {
        relay->pending_record_error = errno;
        close_fd(&relay->setup.record);
    }
    relay->unspooled = bytes;
    spool_chunk(relay);
}

/* Opening anew before closing clears the hang-up and leaves no moment without a reader. */
static void await_next_writer(struct relay *relay)
{
    const bool stays = relay->setup.fifo_path && relay->viewer >= 0;
    const int next = stays ? open(relay->setup.fifo_path, O_RDONLY | O_NONBLOCK) : -1;
    close(relay->setup.input);
    relay->setup.input = next;
    relay->has_pending_writer_left = true;
}

static void read_input(struct relay *relay)
{
    static char chunk[CHUNK_BYTES];
    const ssize_t got = read(relay->setup.input, chunk, sizeof chunk);
    relay->read_again = got > 0 && relay->setup.fifo_path;
    if (got > 0)
        forward(relay, (struct str){chunk, (size_t)got});
    else if (got == 0 || (errno != EAGAIN && errno != EINTR))
        await_next_writer(relay);
}

static void send_spooled(struct relay *relay)
{
    for (struct str bytes; push_pending(relay), (bytes = spool_peek(&relay->spool)).length > 0;) {
        const ssize_t sent = write(relay->viewer, bytes.at, bytes.length);
        if (sent <= 0)
            return;
        spool_take(&relay->spool, (size_t)sent);
        relay->last_sent = clock_now();
    }
}

static void clean_up(const struct relay *relay)
{
    if (relay->setup.fifo_path && fifo_lock_release(&relay->setup.lock) &&
        relay->setup.lock.removes_fifo)
        unlink(relay->setup.fifo_path);
}

/* The viewer is leaving: it shuts the socket, and first sends a byte if the input must close. */
static void read_viewer(struct relay *relay)
{
    char cut_off;
    const ssize_t got = read(relay->viewer, &cut_off, 1);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;

    int viewer = relay->viewer;
    relay->viewer = -1;
    spool_free(&relay->spool);
    if (got > 0 || !relay->setup.drains)
        close_fd(&relay->setup.input);
    /* A FIFO without a writer polls as quiet, but reads as ended. */
    if (relay->setup.fifo_path && relay->setup.input >= 0)
        read_input(relay);
    /* With nothing to drain the socket stays open until the exit, for which the viewer waits. */
    if (relay->setup.input >= 0)
        close_fd(&viewer);
}

static void poll_once(struct relay *relay)
{
    spool_chunk(relay);
    const uint64_t backlog = spool_length(&relay->spool);
    const bool is_throttled =
        relay->unspooled.length > 0 || (backlog > throttle_bytes && viewer_is_reading(relay));
    const bool reads_now = relay->read_again && !is_throttled && relay->setup.input >= 0;
    struct pollfd waits[] = {
        {.fd = is_throttled ? -1 : relay->setup.input, .events = POLLIN},
        {.fd = relay->viewer, .events = backlog > 0 ? POLLIN | POLLOUT : POLLIN},
    };
    if (poll(waits, COUNT_OF(waits), reads_now ? 0 : is_throttled ? RETRY_MS : -1) < 0)
        return;
    if (reads_now || waits[0].revents)
        read_input(relay);
    if (waits[1].revents & ~POLLOUT)
        read_viewer(relay);
    if (relay->viewer >= 0)
        send_spooled(relay);
}

int relay_start(const struct relay_setup *setup)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, sockets) != 0)
        fatal("cannot make a socket pair: %s", strerror(errno));

    const int kept[] = {sockets[1], setup->input, setup->record, setup->lock.fd};
    if (!fork_helper("heap-relay", kept, COUNT_OF(kept))) {
        close(sockets[1]);
        return sockets[0];
    }

    struct relay relay = {.setup = *setup, .viewer = sockets[1]};
    relay.spool = spool_new(MAX_SPOOL_BYTES);
    /* With room for a whole large sample, the writer need not wait for the scheduler. */
    fcntl(setup->input, F_SETPIPE_SZ, MIB);
    fifo_lock_as_relay(&setup->lock);
    while (relay.viewer >= 0 || relay.setup.input >= 0)
        poll_once(&relay);
    clean_up(&relay);
    _exit(0);
}

void relay_leave(int socket, bool cut_off)
{
    if (cut_off)
        write_all(socket, STR("x"));
    shutdown(socket, SHUT_WR);

    char unread[16 * KIB];
    struct pollfd wait = {.fd = socket, .events = POLLIN};
    while (poll(&wait, 1, LEAVE_MS) > 0 && read(socket, unread, sizeof unread) > 0)
        continue;
    close(socket);
}
