#include "datasets/audio/container.h"

#include <string.h>

/* A writer that could not seek leaves about the largest length that there is. */
static const uint64_t UNKNOWN_32 = 0x7effffff, UNKNOWN_64 = (uint64_t)1 << 60;

enum { MOST_CHUNKS = 4096 };

typedef struct Reader {
    FILE *stream;
    uint64_t bytes;
    bool is_big_endian;
} Reader;

static bool read_at(const Reader *reader, uint64_t offset, void *bytes, size_t count)
{
    return offset < reader->bytes && fseeko(reader->stream, (off_t)offset, SEEK_SET) == 0 &&
           fread(bytes, 1, count, reader->stream) == count;
}

/* 0 past the end. */
static uint64_t number_at(const Reader *reader, uint64_t offset, size_t width)
{
    uint8_t bytes[8];
    uint64_t number = 0;
    if (!read_at(reader, offset, bytes, width))
        return 0;
    for (size_t i = 0; i < width; i++)
        number = number << 8 | bytes[reader->is_big_endian ? i : width - 1 - i];
    return number;
}

static bool has_at(const Reader *reader, uint64_t offset, const char *mark)
{
    char found[4];
    return read_at(reader, offset, found, strlen(mark)) && memcmp(found, mark, strlen(mark)) == 0;
}

/* A format of chunks, each with a name and a size. */
typedef struct Chunking {
    const char *mark, *samples_name;
    size_t first, name_bytes, size_bytes, alignment;
    bool is_big_endian, counts_header;
} Chunking;

static const Chunking CHUNKINGS[] = {
    {"RIFF", "data", 12, 4, 4, 2, false, false},
    {"RIFX", "data", 12, 4, 4, 2, true, false},
    {"RF64", "data", 12, 4, 4, 2, false, false},
    {"riff", "data", 40, 16, 8, 8, false, true}, /* W64 */
    {"FORM", "SSND", 12, 4, 4, 2, true, false},  /* AIFF */
    {"caff", "data", 8, 4, 8, 1, true, false},
};

static void read_aiff_layout(const Reader *reader, uint64_t body, Container *container)
{
    enum { BY_BITMAP = 1 << 16, BY_DESCRIPTIONS = 0 };
    const uint32_t tag = (uint32_t)number_at(reader, body, 4);
    if (tag == BY_BITMAP)
        container->channel_mask = (uint32_t)number_at(reader, body + 4, 4);
    else if (tag != BY_DESCRIPTIONS)
        container->layout_tag = tag;
}

static Container read_chunks(const Reader *reader, const Chunking *chunking)
{
    const size_t header = chunking->name_bytes + chunking->size_bytes;
    Container container = {0};
    uint64_t offset = chunking->first, long_size = 0;
    bool has_format = false;
    for (size_t i = 0; i < MOST_CHUNKS && offset + header <= reader->bytes; i++) {
        const uint64_t body = offset + header;
        uint64_t size = number_at(reader, offset + chunking->name_bytes, chunking->size_bytes);
        bool is_known = size < (chunking->size_bytes == 4 ? UNKNOWN_32 : UNKNOWN_64);
        size -= chunking->counts_header ? MIN(size, header) : 0;
        has_format |= has_at(reader, offset, "COMM");
        if (has_at(reader, offset, "ds64"))
            long_size = number_at(reader, body + 8, 8);
        if (has_at(reader, offset, "CHAN")) {
            read_aiff_layout(reader, body, &container);
            container.is_from_ffmpeg = !has_format;
        }
        if (has_at(reader, offset, chunking->samples_name)) {
            if (!is_known && long_size > 0 && long_size < UNKNOWN_64) {
                size = long_size;
                is_known = true;
            }
            container.is_cut_off = is_known && body + size > reader->bytes;
        }
        if (!is_known)
            break;
        offset =
            body + size + (chunking->alignment - size % chunking->alignment) % chunking->alignment;
    }
    return container;
}

/* The comments are texts, each after four bytes of length. */
static uint32_t mask_in_comments(const Reader *reader, uint64_t offset, size_t size)
{
    static const char key[] = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=";
    const Reader comments = {.stream = reader->stream, .bytes = reader->bytes};
    const uint64_t end = offset + size;
    offset += 4 + number_at(&comments, offset, 4) + 4; /* the vendor, and the count */
    for (size_t i = 0; i < MOST_CHUNKS && offset < end; i++) {
        const uint64_t length = number_at(&comments, offset, 4);
        char text[64] = "";
        if (length < sizeof text && read_at(reader, offset + 4, text, length) &&
            g_ascii_strncasecmp(text, key, strlen(key)) == 0)
            return (uint32_t)g_ascii_strtoull(text + strlen(key), NULL, 0);
        offset += 4 + length;
    }
    return 0;
}

static Container read_flac(const Reader *reader, uint64_t offset)
{
    enum { IS_LAST = 0x80, COMMENTS = 4 };
    for (size_t i = 0; i < MOST_CHUNKS; i++) {
        const uint64_t kind = number_at(reader, offset, 1), size = number_at(reader, offset + 1, 3);
        if ((kind & ~IS_LAST) == COMMENTS)
            return (Container){.channel_mask = mask_in_comments(reader, offset + 4, size)};
        if (kind & IS_LAST)
            break;
        offset += 4 + size;
    }
    return (Container){0};
}

/* Ogg states no length, but each page does. */
static bool ends_within_page(const Reader *reader)
{
    enum { SEGMENT_COUNT_AT = 26 };
    uint64_t offset = 0;
    while (has_at(reader, offset, "OggS")) {
        uint8_t sizes[UINT8_MAX] = {0};
        const size_t count = number_at(reader, offset + SEGMENT_COUNT_AT, 1);
        offset += SEGMENT_COUNT_AT + 1;
        if (count > 0 && !read_at(reader, offset, sizes, count))
            return true;
        for (size_t i = 0; i < count; i++)
            offset += 1 + (uint64_t)sizes[i];
    }
    return offset > reader->bytes;
}

/* Past any ID3 tag, whose size has seven bits in each byte. */
static uint64_t start_of(const Reader *reader)
{
    if (!has_at(reader, 0, "ID3"))
        return 0;
    uint64_t size = 0;
    for (size_t i = 6; i < 10; i++)
        size = size << 7 | number_at(reader, i, 1);
    return 10 + size;
}

Container container_of(FILE *stream, off_t bytes)
{
    Reader reader = {.stream = stream, .bytes = (uint64_t)bytes, .is_big_endian = true};
    for (size_t i = 0; i < G_N_ELEMENTS(CHUNKINGS); i++) {
        if (has_at(&reader, 0, CHUNKINGS[i].mark)) {
            reader.is_big_endian = CHUNKINGS[i].is_big_endian;
            return read_chunks(&reader, &CHUNKINGS[i]);
        }
    }
    if (has_at(&reader, start_of(&reader), "fLaC"))
        return read_flac(&reader, start_of(&reader) + 4);
    if (has_at(&reader, 0, ".snd")) {
        const uint64_t size = number_at(&reader, 8, 4);
        return (Container){.is_cut_off =
                               size < UNKNOWN_32 && number_at(&reader, 4, 4) + size > reader.bytes};
    }
    return (Container){.is_cut_off = ends_within_page(&reader)};
}
