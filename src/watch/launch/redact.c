#include "watch/launch/redact.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/system.h"

/* An eventlog separates its words with NUL, which strchr finds too. */
static bool is_quoting(char byte)
{
    return strchr(" \t\n\"'\\", byte) != NULL;
}

/* Moves past the word, and blanks it if asked to. False if it does not come next. */
static bool pass_word(char **at, const char *end, struct str word, bool blanks)
{
    for (size_t i = 0; i < word.length; i++) {
        if (is_quoting(word.at[i]))
            continue;
        while (*at < end && is_quoting(**at))
            ++*at;
        if (*at == end || **at != word.at[i])
            return false;
        if (blanks)
            **at = ' ';
        ++*at;
    }
    return true;
}

/* The title's words are some of the command's, in their order. */
static void blank_arguments(char *at, const char *end, struct str command, struct str title)
{
    struct str kept = str_word(&title);
    for (struct str word; (word = str_word(&command)).length > 0;) {
        const bool is_kept = str_equal(word, kept);
        kept = is_kept ? str_word(&title) : kept;
        pass_word(&at, end, word, !is_kept);
    }
}

void redact_command(int record, struct str command, struct str title)
{
    struct stat status;
    if (fstat(record, &status) != 0 || !S_ISREG(status.st_mode) || str_equal(command, title))
        return;
    int fd = open(label_printf("/proc/self/fd/%d", record).text, O_RDWR | O_CLOEXEC);
    const size_t size = (size_t)status.st_size;
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close_fd(&fd);
    if (bytes == MAP_FAILED)
        return;
    for (char *start = bytes; start < bytes + size; start++) {
        char *at = start;
        if (*start == command.at[0] && pass_word(&at, bytes + size, command, false)) {
            blank_arguments(start, bytes + size, command, title);
            break;
        }
    }
    munmap(bytes, size);
}
