#include "base/calendar.h"

#include <math.h>
#include <time.h>

#include "base/alloc.h"

enum { MINUTE = 60, DAY = 86400, MONTH = 30 * DAY };

/* From 2001 to 2096. Nothing runs for that many seconds. */
static const double earliest_epoch = 1e9;
static const double latest_epoch = 4e9;
/* Far beyond any date, and well within a time_t. */
static const double furthest = 1e13;

struct calendar calendar_of_epoch(double time)
{
    struct tm parts;
    if (!(time >= earliest_epoch && time <= latest_epoch) ||
        !localtime_r(&(time_t){(time_t)time}, &parts))
        return (struct calendar){CALENDAR_NONE};
    return (struct calendar){CALENDAR_YEARS, (double)parts.tm_gmtoff};
}

/* Rounded to a millisecond, so that a tick on a whole second does not fall just before it. */
static double since_1970(struct calendar calendar, double time)
{
    return round(CLAMP(calendar.origin + time, -furthest, furthest) * 1e3) / 1e3;
}

static struct tm parts_of(struct calendar calendar, double time)
{
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)floor(since_1970(calendar, time))}, &parts);
    return parts;
}

struct label calendar_day(struct calendar calendar, double time)
{
    const struct tm parts = parts_of(calendar, time);
    char month[8];
    strftime(month, sizeof month, "%b", &parts);
    return calendar.kind >= CALENDAR_DAYS ? label_printf("%d %s", parts.tm_mday, month)
                                          : (struct label){""};
}

struct label calendar_tick(struct calendar calendar, double time, double step)
{
    const struct tm parts = parts_of(calendar, time);
    const double exact = since_1970(calendar, time);
    if (calendar.kind == CALENDAR_YEARS && step >= MONTH)
        return label_printf("%d-%02d-%02d", 1900 + parts.tm_year, 1 + parts.tm_mon, parts.tm_mday);
    if (calendar.kind >= CALENDAR_DAYS && fmod(exact, DAY) == 0)
        return calendar_day(calendar, time);
    if (step >= MINUTE)
        return label_printf("%02d:%02d", parts.tm_hour, parts.tm_min);
    const int places = (int)CLAMP(ceil(-log10(step)), 0, 3);
    return label_printf("%02d:%02d:%0*.*f", parts.tm_hour, parts.tm_min, 2 + places + (places > 0),
                        places, parts.tm_sec + exact - floor(exact));
}

struct label calendar_moment(struct calendar calendar, double time)
{
    const struct tm parts = parts_of(calendar, time);
    const struct label day = calendar_day(calendar, time);
    return label_printf("%s%s%02d:%02d:%02d", day.text, *day.text ? " " : "", parts.tm_hour,
                        parts.tm_min, parts.tm_sec);
}
