#include "archive/codec.h"

#include "base/memory.h"

#include <libdeflate.h>

/* Compressing takes most of a run's time, and only a large class gains much from a higher level. */
enum { SMALL_SIZE = 32 << 10, SMALL_LEVEL = 1, LARGE_LEVEL = 4 };

void codec_finish(Codec *codec) {
    libdeflate_free_compressor(codec->for_small);
    libdeflate_free_compressor(codec->for_large);
    libdeflate_free_decompressor(codec->decompressor);
    buffer_finish(&codec->deflated);
    *codec = (Codec){0};
}

static struct libdeflate_decompressor *decompressor(Codec *codec) {
    if (!codec->decompressor && !(codec->decompressor = libdeflate_alloc_decompressor())) {
        memory_exhausted();
    }
    return codec->decompressor;
}

bool codec_inflate(Codec *codec, Span data, size_t size, Buffer *out) {
    out->size = 0;
    return libdeflate_deflate_decompress(decompressor(codec), data.data, data.size, buffer_extend(out, size),
                                         size, NULL) == LIBDEFLATE_SUCCESS;
}

bool codec_inflate_zlib(Codec *codec, Span data, size_t size, Buffer *out) {
    out->size = 0;
    return libdeflate_zlib_decompress(decompressor(codec), data.data, data.size, buffer_extend(out, size),
                                      size, NULL) == LIBDEFLATE_SUCCESS;
}

Span codec_deflate(Codec *codec, Span content) {
    bool is_small = content.size < SMALL_SIZE;
    struct libdeflate_compressor **compressor = is_small ? &codec->for_small : &codec->for_large;
    if (!*compressor && !(*compressor = libdeflate_alloc_compressor(is_small ? SMALL_LEVEL : LARGE_LEVEL))) {
        memory_exhausted();
    }
    size_t bound = libdeflate_deflate_compress_bound(*compressor, content.size);
    codec->deflated.size = 0;
    uint8_t *out = buffer_extend(&codec->deflated, bound);
    return (Span){out, libdeflate_deflate_compress(*compressor, content.data, content.size, out, bound)};
}

uint32_t codec_crc(Span content) {
    return libdeflate_crc32(0, content.data, content.size);
}
