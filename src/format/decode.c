#include "format/decode.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/utf8.h"

enum { ESCAPE = 0x1B, LONGEST_ESCAPE = 64 };

static const char utf8_mark[] = "\xEF\xBB\xBF";

static bool may_become(struct str start, const char *signature)
{
    return start.length < strlen(signature) &&
           str_equal(start, str_head(str_of(signature), start.length));
}

/* Returns the length of the byte order mark. */
static size_t choose_encoding(struct decoder *decoder, struct str start)
{
    decoder->encoding = str_starts(start, "hdrb") ? ENCODING_BINARY : ENCODING_UTF8;
    if (start.length < 2 || str_starts(start, utf8_mark))
        return start.length < 2 ? 0 : strlen(utf8_mark);

    const bool marked = str_starts(start, "\xFF\xFE") || str_starts(start, "\xFE\xFF");
    const bool little = marked ? start.at[0] == '\xFF' : start.at[0] >= ' ' && start.at[1] == '\0';
    if (marked || little) {
        decoder->converter = iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
        if ((intptr_t)decoder->converter == -1)
            fatal("cannot read UTF-16: %s", strerror(errno));
        decoder->encoding = ENCODING_UTF16;
    }
    return marked ? 2 : 0;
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
        const struct str start = buffer_str(&decoder->undecoded);
        if (!last &&
            (start.length < 2 || may_become(start, "hdrb") || may_become(start, utf8_mark)))
            return STR("");
        buffer_drop_front(&decoder->undecoded, choose_encoding(decoder, start));
        bytes = buffer_str(&decoder->undecoded);
    }
    if (decoder->encoding == ENCODING_BINARY)
        return bytes;
    return without_colours(decoder,
                           decoder->encoding == ENCODING_UTF16 ? from_utf16(decoder) : bytes, last);
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->encoding == ENCODING_UTF16)
        iconv_close(decoder->converter);
    buffer_free(&decoder->undecoded);
    buffer_free(&decoder->converted);
    buffer_free(&decoder->escape);
    buffer_free(&decoder->plain);
    *decoder = (struct decoder){0};
}
