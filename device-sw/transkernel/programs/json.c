/* A recursive-descent parser reads a generated JSON document, of whole numbers only, several times. */
#include <guest.h>

enum { DEPTH = 5, ITEMS = 40, PASSES = 6 };

struct parser {
    const char *next;
    int values, characters;
    uint32_t sum;
};

static char document[1 << 16];
static char *end = document;

static void append(const char *text)
{
    while (*text)
        *end++ = *text++;
}

static void generate(int depth)
{
    static const char *const SCALARS[] = {
        "true", "false", "null", "-17", "40960", "3", "\"suspend\"", "\"a \\\"quoted\\\" word\\n\"", "\"\"",
    };
    static const char *const KEYS[] = {"\"name\": ", "\"id\":", "\"children\": ", "\"enabled\" : "};
    uint32_t kind = depth ? random32() % 4 : 2;
    if (kind > 1) {
        append(SCALARS[random32() % (sizeof SCALARS / sizeof *SCALARS)]);
        return;
    }
    append(kind ? "{\n  " : "[");
    for (uint32_t left = 1 + (random32() % 5); left--;) {
        if (kind)
            append(KEYS[left % 4]);
        generate(depth - 1);
        append(left ? ", " : "");
    }
    append(kind ? "\n}" : "]");
}

static char peek(struct parser *parser)
{
    while (*parser->next == ' ' || *parser->next == '\n' || *parser->next == '\t' || *parser->next == '\r')
        parser->next++;
    return *parser->next;
}

static bool take(struct parser *parser, char wanted)
{
    if (peek(parser) != wanted)
        return false;
    parser->next++;
    return true;
}

static bool parse_word(struct parser *parser, const char *word)
{
    size_t size = strlen(word);
    if (memcmp(parser->next, word, size))
        return false;
    parser->next += size;
    return true;
}

static bool parse_string(struct parser *parser)
{
    if (!take(parser, '"'))
        return false;
    for (char character; (character = *parser->next++) != '"'; parser->characters++)
        if (!character || (character == '\\' && !*parser->next++))
            return false;
    return true;
}

static bool parse_number(struct parser *parser)
{
    bool negative = take(parser, '-');
    const char *first = parser->next;
    uint32_t number = 0;
    for (; *parser->next >= '0' && *parser->next <= '9'; parser->next++)
        number = (number * 10) + (uint32_t)(*parser->next - '0');
    parser->sum += negative ? -number : number;
    return parser->next > first;
}

static bool parse_value(struct parser *parser);

static bool parse_items(struct parser *parser, char closing)
{
    parser->next++;
    if (take(parser, closing))
        return true;
    do
        if ((closing == '}' && !(parse_string(parser) && take(parser, ':'))) || !parse_value(parser))
            return false;
    while (take(parser, ','));
    return take(parser, closing);
}

static bool parse_value(struct parser *parser)
{
    parser->values++;
    switch (peek(parser)) {
    case '{': return parse_items(parser, '}');
    case '[': return parse_items(parser, ']');
    case '"': return parse_string(parser);
    case 't': return parse_word(parser, "true");
    case 'f': return parse_word(parser, "false");
    case 'n': return parse_word(parser, "null");
    default: return parse_number(parser);
    }
}

int main(void)
{
    append("[");
    for (int item = 0; item < ITEMS; item++) {
        generate(DEPTH);
        append(item < ITEMS - 1 ? ",\n" : "]");
    }
    struct parser parser = {};
    for (int pass = 0; pass < PASSES; pass++) {
        parser.next = document;
        if (!parse_value(&parser) || peek(&parser))
            return 1;
    }
    printf("%d bytes: %d values, %d characters, sum %u\n", end - document, parser.values, parser.characters,
           parser.sum);
}
