/* CRC-32 bit by bit and by a table, and the Internet's checksum. */
#include <guest.h>

enum { SIZE = 16000, PACKET = 1000, ROUNDS = 4 };
static constexpr uint32_t POLYNOMIAL = 0xedb88320;

static uint8_t data[SIZE];
static uint32_t table[256];

static uint32_t shift_byte(uint32_t crc)
{
    for (int bit = 0; bit < 8; bit++)
        crc = (crc >> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    return crc;
}

uint32_t crc_by_bits(uint32_t crc, const uint8_t *bytes, size_t size)
{
    while (size--)
        crc = shift_byte(crc ^ *bytes++);
    return crc;
}

uint32_t crc_by_table(uint32_t crc, const uint8_t *bytes, size_t size)
{
    while (size--)
        crc = (crc >> 8) ^ table[(crc ^ *bytes++) & 0xff];
    return crc;
}

uint16_t internet_checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t at = 0; at + 1 < size; at += 2)
        sum += (uint32_t)(bytes[at] << 8 | bytes[at + 1]);
    while (sum >> 16)
        sum = (sum & 0xffff) + (sum >> 16);
    return (uint16_t)~sum;
}

int main(void)
{
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)random32();
    for (uint32_t byte = 0; byte < 256; byte++)
        table[byte] = shift_byte(byte);
    if (crc_by_bits(~0U, data, SIZE) != crc_by_table(~0U, data, SIZE))
        return 1;
    uint32_t crc = ~0U;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t at = 0; at < SIZE; at += PACKET) {
            crc = crc_by_table(crc, data + at, PACKET);
            data[at] = (uint8_t)internet_checksum(data + at, PACKET);
        }
    printf("crc %08x; of 123456789, %08x\n", ~crc, ~crc_by_table(~0U, (const uint8_t *)"123456789", 9));
}
