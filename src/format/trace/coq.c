#include "format/trace/coq.h"

#include "base/number.h"

enum { WORD_BYTES = 8 };

/* Coq writes each blank as a tilde. */
static void add_command(struct buffer *label, struct str text)
{
    const size_t start = label->length;
    buffer_add(label, text);
    for (size_t i = start; i < label->length; i++) {
        if (label->bytes[i] == '~')
            label->bytes[i] = ' ';
    }
}

void coq_command_label(struct buffer *label, struct str command, struct str line)
{
    buffer_truncate(label, 0);
    if (str_all_digits(line)) {
        buffer_add(label, STR("line "));
        buffer_add(label, line);
        buffer_add(label, STR(": "));
    }
    command = str_trim(command);
    if (str_starts(command, "Chars ") && str_take_end(&command, "]"))
        str_cut(&command, '[');
    add_command(label, command);
}

void coq_timed_label(struct buffer *label, struct str text, const char *unit, struct str position)
{
    buffer_truncate(label, 0);
    buffer_printf(label, "%s %.*s: ", unit, STR_ARG(position));
    add_command(label, text);
}

int64_t coq_allocated_bytes(struct str words)
{
    int64_t count;
    const bool valid = str_take_end(&words, " w") && parse_scaled(words, 0, &count) == NUMBER_OK;
    return valid && count >= 0 && count <= INT64_MAX / WORD_BYTES ? count * WORD_BYTES : -1;
}

static bool take_duration(struct str *text, int64_t *nanoseconds)
{
    static const struct {
        const char *suffix;
        int places;
    } units[] = {{"us", 3}, {"ms", 6}, {"ns", 0}, {"s", 9}};
    struct str number = str_word(text);
    const bool unit_follows = number.length > 0 && is_digit(number.at[number.length - 1]);
    struct str unit = unit_follows ? str_word(text) : number;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_take_end(&unit, units[i].suffix))
            return parse_scaled(unit_follows ? number : unit, units[i].places, nanoseconds) ==
                   NUMBER_OK;
    }
    return false;
}

bool coq_subtime(struct str text, int64_t *nanoseconds, int64_t *calls)
{
    struct str time = str_cut(&text, ',');
    if (parse_count(str_word(&text), calls) != NUMBER_OK || !take_duration(&time, nanoseconds))
        return false;

    /* The first of two units is rounded, not cut: 1.6 s reads "002s 600ms", and 1.9996 s "002s
     * 1000ms". */
    int64_t rest;
    struct str digits = str_trim(time);
    while (digits.length > 0 && !is_digit(digits.at[digits.length - 1]))
        digits.length--;
    if (!take_duration(&time, &rest))
        return true;
    int64_t thousandths;
    if (parse_count(digits, &thousandths) == NUMBER_OK && thousandths >= 500)
        rest -= rest / thousandths * 1000;
    *nanoseconds = add_saturating(*nanoseconds, rest);
    return true;
}
