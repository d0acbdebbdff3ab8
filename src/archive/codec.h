/* Compression. A Codec is one thread's state; a zeroed one is ready. */
#ifndef ARCHIVE_CODEC_H
#define ARCHIVE_CODEC_H

#include "base/error.h"

typedef struct {
    struct libdeflate_compressor *for_small, *for_large;
    struct libdeflate_decompressor *decompressor;
    Buffer deflated;
} Codec;

void codec_finish(Codec *codec);

/* These replace the content of `out`, and fail unless the data gives exactly `size` bytes. */
bool codec_inflate(Codec *codec, Span data, size_t size, Buffer *out);
bool codec_inflate_zlib(Codec *codec, Span data, size_t size, Buffer *out);
/* The result lasts until the next call. */
Span codec_deflate(Codec *codec, Span content);
uint32_t codec_crc(Span content);

#endif
