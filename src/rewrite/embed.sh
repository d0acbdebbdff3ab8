#!/bin/sh
# Turns the runtime's JAR into C. Usage: embed.sh IN.jar OUT.c
set -eu
{
    echo '#include <stddef.h>'
    echo 'const unsigned char runtime_jar_bytes[] = {'
    od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
    echo 'const size_t runtime_jar_size = sizeof runtime_jar_bytes;'
} >"$2"
