#include "guest.h"

enum { STANDARD_OUTPUT = 1 };

/* When `text` is full, one that `drains` is written out, and any other drops the rest. */
struct sink {
    char *text;
    size_t size, used;
    int total;
    bool drains;
};

struct field {
    int width;
    bool left;
    char padding, sign;
};

static void put(struct sink *sink, char character)
{
    if (sink->used == sink->size && sink->drains) {
        write(STANDARD_OUTPUT, sink->text, sink->used);
        sink->used = 0;
    }
    if (sink->used < sink->size)
        sink->text[sink->used++] = character;
    sink->total++;
}

static void put_field(struct sink *sink, const char *text, size_t size, struct field field)
{
    int room = field.width - (int)size - !!field.sign;
    for (; !field.left && field.padding == ' ' && room > 0; room--)
        put(sink, ' ');
    if (field.sign)
        put(sink, field.sign);
    for (; !field.left && room > 0; room--)
        put(sink, '0');
    while (size--)
        put(sink, *text++);
    for (; room > 0; room--)
        put(sink, ' ');
}

static void put_number(struct sink *sink, uint32_t number, uint32_t base, struct field field)
{
    char digits[10];
    char *end = digits + sizeof digits;
    char *first = end;
    do
        *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    put_field(sink, first, (size_t)(end - first), field);
}

static void put_formatted(struct sink *sink, const char *format, va_list arguments)
{
    for (; *format; format++) {
        if (*format != '%') {
            put(sink, *format);
            continue;
        }
        const char *start = format++;
        struct field field = {.padding = ' '};
        for (; *format == '-' || *format == '0'; format++)
            if (*format == '-')
                field.left = true;
            else
                field.padding = '0';
        for (; *format >= '0' && *format <= '9'; format++)
            field.width = (field.width * 10) + (*format - '0');
        if (*format == 'l' || *format == 'z')
            format++;
        switch (*format) {
        case 'd':
        case 'i': {
            int number = va_arg(arguments, int);
            field.sign = number < 0 ? '-' : '\0';
            put_number(sink, number < 0 ? -(uint32_t)number : (uint32_t)number, 10, field);
            break;
        }
        case 'u':
            put_number(sink, va_arg(arguments, uint32_t), 10, field);
            break;
        case 'p':
        case 'x':
            put_number(sink, va_arg(arguments, uint32_t), 16, field);
            break;
        case 'c':
            put_field(sink, &(char){(char)va_arg(arguments, int)}, 1, field);
            break;
        case 's': {
            const char *text = va_arg(arguments, const char *);
            put_field(sink, text, strlen(text), field);
            break;
        }
        case '%':
            put(sink, '%');
            break;
        default:
            put(sink, '%');
            format = start;
        }
    }
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    struct sink sink = {.text = text, .size = size ? size - 1 : 0};
    put_formatted(&sink, format, arguments);
    if (size)
        text[sink.used] = '\0';
    return sink.total;
}

int snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments);
    int total = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return total;
}

int printf(const char *format, ...)
{
    char text[128];
    struct sink sink = {.text = text, .size = sizeof text, .drains = true};
    va_list arguments;
    va_start(arguments);
    put_formatted(&sink, format, arguments);
    va_end(arguments);
    write(STANDARD_OUTPUT, text, sink.used);
    return sink.total;
}

int putchar(int character)
{
    write(STANDARD_OUTPUT, &(char){(char)character}, 1);
    return (unsigned char)character;
}

int puts(const char *text)
{
    return printf("%s\n", text);
}
