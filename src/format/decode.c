#include "format/decode.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/utf8.h"
#include "format/format.h"

enum { ESCAPE = 0x1B, LONGEST_ESCAPE = 64 };

/* Leaves the encoding unknown while more bytes could change the choice. */
static void choose_encoding(struct decoder *decoder, bool last)
{
    const struct str start = buffer_str(&decoder->undecoded);
    for (const struct format *const *format = formats; *format; format++) {
        const char *signature = (*format)->signature;
        if (signature && str_starts(start, signature)) {
            decoder->encoding = ENCODING_BINARY;
            return;
        }
        if (signature && !last && str_may_start(start, str_of(signature)))
            return;
    }

    const char *utf16 = str_starts(start, "\xFF\xFE")   ? "UTF-16LE"
                        : str_starts(start, "\xFE\xFF") ? "UTF-16BE"
                                                        : NULL;
    if (utf16) {
        decoder->converter = iconv_open("UTF-8", utf16);
        if ((intptr_t)decoder->converter == -1)
            fatal("cannot read UTF-16: %s", strerror(errno));
        decoder->encoding = ENCODING_UTF16;
    } else if (last || start.length >= 2) {
        decoder->encoding = ENCODING_UTF8;
    }
}

static struct str from_utf16(struct decoder *decoder)
{
    char *from = decoder->undecoded.bytes;
    size_t left = decoder->undecoded.length;
    buffer_truncate(&decoder->converted, 0);
    for (bool more = left > 0; more;) {
        char piece[16 * KIB];
        char *to = piece;
        size_t room = sizeof piece;
        const int fault =
            iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
        buffer_add(&decoder->converted, str_between(piece, to));
        if (fault == EILSEQ) {
            utf8_add(&decoder->converted, UTF8_REPLACEMENT);
            from += 2;
            left -= 2;
        }
        more = fault == E2BIG || fault == EILSEQ;
    }
    buffer_drop_front(&decoder->undecoded, decoder->undecoded.length - left);
    return buffer_str(&decoder->converted);
}

/* Drops every byte order mark, since files that were joined have one each. */
static struct str without_marks(struct decoder *decoder, struct str text, bool last)
{
    const struct str mark = STR("\xEF\xBB\xBF");
    if (decoder->marked.length == 0 && !memchr(text.at, mark.at[0], text.length))
        return text;
    buffer_add(&decoder->marked, text);
    buffer_truncate(&decoder->unmarked, 0);
    struct str rest = buffer_str(&decoder->marked);
    for (const char *found; (found = str_find(rest, mark));) {
        buffer_add(&decoder->unmarked, str_between(rest.at, found));
        rest = str_between(found + mark.length, str_end(rest));
    }
    size_t held = last ? 0 : MIN(rest.length, mark.length - 1);
    while (!str_may_start(str_from(rest, rest.length - held), mark))
        held--;
    buffer_add(&decoder->unmarked, str_head(rest, rest.length - held));
    buffer_drop_front(&decoder->marked, decoder->marked.length - held);
    return buffer_str(&decoder->unmarked);
}

/* Drops ESC [ ... m and ESC [ ... K, and the ESC ( B of tput. Any other sequence stays as text. */
static bool extends_escape(struct buffer *escape, char next)
{
    const bool control = str_starts(buffer_str(escape), "\033[");
    if ((control && (next == 'm' || next == 'K')) ||
        (str_is(buffer_str(escape), "\033(") && next == 'B')) {
        buffer_truncate(escape, 0);
        return true;
    }
    const bool fits =
        escape->length == 1 ? next == '[' || next == '(' : control && next >= '0' && next <= ';';
    if (!fits || escape->length == LONGEST_ESCAPE)
        return false;
    buffer_add_char(escape, next);
    return true;
}

static void release_escape(struct decoder *decoder)
{
    buffer_add(&decoder->plain, buffer_str(&decoder->escape));
    buffer_truncate(&decoder->escape, 0);
}

static struct str without_colours(struct decoder *decoder, struct str text, bool last)
{
    if (decoder->escape.length == 0 && !memchr(text.at, ESCAPE, text.length))
        return text;
    buffer_truncate(&decoder->plain, 0);
    while (text.length > 0) {
        if (decoder->escape.length == 0) {
            const size_t before = text.length;
            const struct str plain = str_cut(&text, ESCAPE);
            buffer_add(&decoder->plain, plain);
            if (plain.length < before)
                buffer_add_char(&decoder->escape, ESCAPE);
        } else if (extends_escape(&decoder->escape, text.at[0])) {
            text = str_from(text, 1);
        } else {
            release_escape(decoder);
        }
    }
    if (last)
        release_escape(decoder);
    return buffer_str(&decoder->plain);
}

struct str decoder_feed(struct decoder *decoder, struct str bytes, bool last)
{
    if (decoder->encoding == ENCODING_UNKNOWN || decoder->encoding == ENCODING_UTF16)
        buffer_add(&decoder->undecoded, bytes);
    if (decoder->encoding == ENCODING_UNKNOWN) {
        choose_encoding(decoder, last);
        if (decoder->encoding == ENCODING_UNKNOWN)
            return STR("");
        bytes = buffer_str(&decoder->undecoded);
    }
    if (decoder->encoding == ENCODING_BINARY)
        return bytes;
    const struct str text = decoder->encoding == ENCODING_UTF16 ? from_utf16(decoder) : bytes;
    return without_colours(decoder, without_marks(decoder, text, last), last);
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->encoding == ENCODING_UTF16)
        iconv_close(decoder->converter);
    buffer_free(&decoder->undecoded);
    buffer_free(&decoder->converted);
    buffer_free(&decoder->marked);
    buffer_free(&decoder->unmarked);
    buffer_free(&decoder->escape);
    buffer_free(&decoder->plain);
    *decoder = (struct decoder){0};
}
