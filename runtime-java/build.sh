#!/bin/sh
# Compiles the runtime for Java 8, and writes the outputs that meson.build names to a folder.
# Their bytes depend only on the sources and the compiler. Usage: build.sh JAVAC JAVA FOLDER
set -eu
javac=$1 java=$2 out=$(cd "$3" && pwd)
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The folders are listed too, so that a new file starts a build.
{
    printf 'runtime-java/prf-runtime.jar:'
    find "$PWD/src" "$PWD/patch" "$PWD/tools" | sed 's/[ #]/\\&/g; s/^/ /' | tr -d '\n'
    echo
} >"$out/runtime.d"

compile() { "$javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -Xlint:all,-options "$@"; }
find src patch -name '*.java' >"$work/sources"
# Line numbers would add a sixth to what every output carries.
compile --release 8 -g:none -d "$work/runtime" "@$work/sources"
compile -cp "$work/runtime" -d "$work/tools" tools/prfbuild/*.java
"$java" -XX:TieredStopAtLevel=1 -cp "$work/tools:$work/runtime" prfbuild.Main "$work/runtime" "$out"
