#include "format/table/instant.h"

#include "base/alloc.h"
#include "base/number.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, TM_YEAR_ZERO = 1900 };

struct date_pattern {
    const char *format;
    enum { YEAR_WITHIN, YEAR_AFTER_TIME, YEAR_ABSENT } year;
};

/* None has both the day and the month as numbers before the year: 03/04/2024 is ambiguous. */
static const struct date_pattern dates[] = {
    {"%Y-%m-%d", YEAR_WITHIN},     {"%Y/%m/%d", YEAR_WITHIN},    {"%d %b %Y", YEAR_WITHIN},
    {"%d-%b-%Y", YEAR_WITHIN},     {"%d/%b/%Y", YEAR_WITHIN},    {"%a, %d %b %Y", YEAR_WITHIN},
    {"%a %d %b %Y", YEAR_WITHIN},  {"%a %b %d %Y", YEAR_WITHIN}, {"%a %b %d", YEAR_AFTER_TIME},
    {"%a %d %b", YEAR_AFTER_TIME}, {"%b %d, %Y", YEAR_WITHIN},   {"%b %d %Y", YEAR_WITHIN},
    {"%b %d", YEAR_ABSENT},
};

static const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static size_t count_digits(const char *at)
{
    size_t count = 0;
    while (is_digit(at[count]))
        count++;
    return count;
}

static bool ends_word(const char *at)
{
    return !is_letter(*at) && !is_digit(*at);
}

/* Spares most numbers and words the patterns. */
static bool may_start_date(const char *at)
{
    const size_t digits = count_digits(at);
    if (digits == 0)
        return is_upper(at[0]) && is_letter(at[1]) && is_letter(at[2]) && strpbrk(at, "0123");
    return at[digits] == '-' || at[digits] == '/' ||
           (at[digits] == ' ' && is_upper(at[digits + 1]));
}

static bool take_date(const char **at, struct date_cache *cache)
{
    if (cache->pattern && strncmp(*at, cache->text, cache->length) == 0 &&
        !is_digit((*at)[cache->length])) {
        *at += cache->length;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(dates) && may_start_date(*at); i++) {
        struct tm parts = {.tm_year = 1970 - TM_YEAR_ZERO};
        const char *end = strptime(*at, dates[i].format, &parts);
        /* %Y also takes a short number, as in 01/03/24. */
        if (!end || is_digit(*end) || parts.tm_year + TM_YEAR_ZERO < 1000)
            continue;
        const bool is_same_month = cache->pattern && parts.tm_year == cache->parts.tm_year &&
                                   parts.tm_mon == cache->parts.tm_mon;
        const int64_t days = parts.tm_mday - cache->parts.tm_mday;
        cache->pattern = &dates[i];
        cache->length = (size_t)(end - *at);
        memcpy(cache->text, *at, cache->length);
        cache->parts = parts;
        cache->seconds = is_same_month ? cache->seconds + days * DAY : (int64_t)timegm(&parts);
        *at = end;
        return true;
    }
    return false;
}

/* True if "AM" or "PM" follows and fits the hour. */
static bool take_half_of_day(const char **at, struct tm *parts)
{
    const char *word = skip_blanks(*at);
    const bool is_morning = *word == 'A' || *word == 'a';
    if ((!is_morning && *word != 'P' && *word != 'p') || (word[1] != 'M' && word[1] != 'm') ||
        !ends_word(word + 2) || parts->tm_hour > 12)
        return false;
    parts->tm_hour = parts->tm_hour % 12 + (is_morning ? 0 : 12);
    *at = word + 2;
    return true;
}

static bool take_time(const char **at, struct instant *instant)
{
    /* strptime also takes short minutes, as in the ratio 3:1. */
    const size_t hour_digits = count_digits(*at);
    const char *minutes = *at + hour_digits + 1;
    if (hour_digits == 0 || minutes[-1] != ':' || count_digits(minutes) != 2)
        return false;
    const bool has_seconds = minutes[2] == ':' && count_digits(minutes + 3) == 2;
    /* ISO 8601 has 24:00 for the end of a day, which %H refuses. */
    static const char *const formats[2][2] = {{"%H:%M", "%H:%M:%S"}, {"24:%M", "24:%M:%S"}};
    struct tm parts = {.tm_hour = 24};
    const char *end = strptime(*at, formats[strncmp(*at, "24", 2) == 0][has_seconds], &parts);
    if (!end || is_digit(*end))
        return false;
    if ((*end == '.' || *end == ',') && is_digit(end[1])) {
        const struct str digits = {end, 1 + count_digits(end + 1)};
        if (!parse_real(digits, &instant->fraction))
            return false;
        end = str_end(digits);
    }
    instant->is_short =
        !take_half_of_day(&end, &parts) && !instant->has_date && !has_seconds && hour_digits == 1;
    instant->seconds += parts.tm_hour * HOUR + parts.tm_min * MINUTE + parts.tm_sec;
    *at = end;
    return true;
}

/*
 * Unless `is_expected`, a word after a blank may be the next cell, so it must be unmistakable. A
 * name says nothing of the offset, which matters only if it changes.
 */
static void take_zone(const char **at, bool is_expected, struct instant *instant)
{
    const char *word = skip_blanks(*at);
    is_expected = is_expected || word == *at;
    size_t letters = 0;
    while (is_upper(word[letters]))
        letters++;
    const struct str name = {word, letters};
    if (letters > 0 && letters <= strlen("ACWST") && ends_word(word + letters) &&
        (is_expected || str_is(name, "UTC") || str_is(name, "GMT"))) {
        *at = word + letters;
    } else if (*word == '+' || *word == '-') {
        struct tm parts = {0};
        const char *end = strptime(word, "%z", &parts);
        if (end && (is_expected || (end - word > 4 && (*word == '+' || word[1] == '0')))) {
            instant->zone = (int32_t)parts.tm_gmtoff;
            instant->seconds -= instant->zone;
            *at = end;
        }
    }
}

static bool take_year(const char **at, const struct date_cache *cache, struct instant *instant)
{
    struct tm parts = cache->parts;
    const char *word = skip_blanks(*at);
    if (count_digits(word) != 4 || !strptime(word, "%Y", &parts))
        return false;
    instant->seconds += (int64_t)timegm(&parts) - cache->seconds;
    *at = word + 4;
    return true;
}

/* Returns where the instant ends, or NULL. */
static const char *take_instant(const char *at, bool is_whole_cell, struct date_cache *cache,
                                struct instant *instant)
{
    *instant = (struct instant){.has_date = take_date(&at, cache)};
    const char *time = at;
    if (instant->has_date) {
        instant->seconds = cache->seconds;
        instant->has_year = cache->pattern->year != YEAR_ABSENT;
        time = skip_blanks(at + (*at == 'T' || *at == '_' || *at == ':' || *at == ','));
    }
    instant->has_time = take_time(&time, instant);
    if (!instant->has_time)
        return instant->has_date && cache->pattern->year == YEAR_WITHIN ? at : NULL;

    /* date(1) starts with the weekday, and always names the zone. */
    const bool has_weekday = instant->has_date && cache->pattern->format[1] == 'a';
    take_zone(&time, is_whole_cell || has_weekday, instant);
    if (has_weekday && cache->pattern->year == YEAR_AFTER_TIME)
        instant->has_year = take_year(&time, cache, instant);
    return time;
}

static size_t read_instant(struct str given, bool is_whole_cell, struct date_cache *cache,
                           struct instant *instant)
{
    const bool has_brackets = str_starts(given, "[");
    given = str_head(given, LONGEST_INSTANT);
    char text[LONGEST_INSTANT + 1];
    memcpy(text, given.at, given.length);
    text[given.length] = '\0';
    const char *end =
        take_instant(text + has_brackets, is_whole_cell || has_brackets, cache, instant);
    if (!end || (has_brackets && *end++ != ']'))
        return 0;
    return (size_t)(end - text) + (*end == ':');
}

bool instant_parse(struct str cell, struct date_cache *cache, struct instant *instant)
{
    return cell.length > 0 && read_instant(cell, true, cache, instant) == cell.length;
}

struct calendar instant_calendar(const struct instant *first)
{
    /* Without a date, H:MM or a start at zero is more likely a length. */
    if (!first->has_date && (first->is_short || first->seconds < 60))
        return (struct calendar){CALENDAR_NONE};
    return (struct calendar){first->has_year   ? CALENDAR_YEARS
                             : first->has_date ? CALENDAR_DAYS
                                               : CALENDAR_TIMES,
                             (double)(first->seconds + first->zone) + first->fraction};
}

size_t instant_length(struct str text, struct date_cache *cache)
{
    struct instant instant;
    const size_t length = text.length > 0 ? read_instant(text, false, cache, &instant) : 0;
    return length == text.length || is_blank(text.at[length]) ? length : 0;
}
