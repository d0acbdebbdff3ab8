#include "archive/jimage.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Jimage image;
    Error error;
    Codec codec = {0};
    Buffer storage = {0};
    Span content;
    if (jimage_init(&image, (Span){data, size}, &error) &&
        jimage_read_class(&image, span_of("p/A"), &codec, &storage, &content, &error)) {
        codec_crc(content); /* touches every byte */
    }
    jimage_finish(&image);
    codec_finish(&codec);
    buffer_finish(&storage);
    return 0;
}
