#include "format/table/records.h"

/* A quote that stays open for longer was text, and must not swallow the rows after it. */
enum { MOST_LINES = 100 };

static void split(struct records *records, struct str record)
{
    struct fields *fields = &records->fields;
    if (separator_aligns(records->separator)) {
        fields_split_aligned(fields, record, records->separator, records->has_times,
                             &records->dates);
    } else if (records->separator != OBJECTS) {
        fields_split(fields, record, records->separator);
    } else if (!json_row_split(records->objects, record, fields)) {
        /* No column holds it, even if it is a number. */
        fields->count = str_trim(record).length > 0 ? MAX_COLUMNS + 1 : 0;
        for (size_t i = 0; i < MAX_COLUMNS; i++)
            fields->cells[i] = STR("");
    }
}

static void hand_over(struct records *records, struct str record, uint64_t line)
{
    if (records->fields.count > 0)
        records->take(records->context, record, line);
}

void records_finish(struct records *records)
{
    uint64_t number = records->first_held;
    for (struct str rest = buffer_str(&records->held); rest.length > 0; number++) {
        const struct str line = str_cut(&rest, '\n');
        split(records, line);
        hand_over(records, line, number);
    }
    buffer_truncate(&records->held, 0);
}

static void continue_record(struct records *records, struct str line, uint64_t number)
{
    buffer_add_char(&records->held, '\n');
    buffer_add(&records->held, line);
    split(records, buffer_str(&records->held));
    if (records->fields.quoting == QUOTES_PAIRED) {
        hand_over(records, buffer_str(&records->held), number);
        buffer_truncate(&records->held, 0);
    } else if (records->fields.quoting == QUOTE_STRAY || records->held.length > MAX_LINE_BYTES ||
               number - records->first_held >= MOST_LINES) {
        records_finish(records);
    }
}

void records_add_line(struct records *records, struct str line, uint64_t number)
{
    if (records->held.length > 0) {
        continue_record(records, line, number);
        return;
    }
    split(records, line);
    if (records->fields.quoting == QUOTE_OPEN) {
        buffer_set(&records->held, line);
        records->first_held = number;
    } else {
        hand_over(records, line, number);
    }
}

void records_free(struct records *records)
{
    buffer_free(&records->held);
}
