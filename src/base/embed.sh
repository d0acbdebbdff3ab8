#!/bin/sh
# Joins files into a C array, NAME_bytes, of NAME_size bytes. Usage: embed.sh NAME OUT.c FILE...
set -eu
name=$1
out=$2
shift 2
{
    echo '#include <stddef.h>'
    echo "const unsigned char ${name}_bytes[] = {"
    od -An -v -tu1 "$@" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
    echo "const size_t ${name}_size = sizeof ${name}_bytes;"
} >"$out"
