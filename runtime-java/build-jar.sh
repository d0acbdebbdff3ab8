#!/bin/sh
# Compiles the runtime for Java 8 into a JAR whose bytes depend only on the sources and the compiler.
# Usage: build-jar.sh JAVAC JAR OUT.jar [JAVAC_OPTION]... SOURCE...
set -eu
javac=$1 jar=$2 out=$3
shift 3
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
"$javac" --release 8 -encoding UTF-8 -Xlint:all,-options -g:source,lines -d "$classes" "$@"
# meson cannot install a JAR without a manifest, and jar would give its own the current time.
mkdir "$classes/META-INF"
printf 'Manifest-Version: 1.0\r\nAutomatic-Module-Name: prfruntime.v1\r\n\r\n' >"$classes/META-INF/MANIFEST.MF"
find "$classes" -exec env TZ=UTC0 touch -t 200001010000 {} +
rm -f "$out"
out=$(cd "$(dirname "$out")" && pwd)/$(basename "$out")
cd "$classes"
find -- * -type f | LC_ALL=C sort | TZ=UTC0 xargs "$jar" --create --no-manifest --file "$out"
