threads = dependency('threads')
base = declare_dependency(
  link_with: static_library(
    'base',
    files(
      'arena.c',
      'buffer.c',
      'descriptor.c',
      'duration.c',
      'error.c',
      'file.c',
      'java_name.c',
      'memory.c',
      'output_file.c',
      'text.c',
      'workers.c',
    ),
    include_directories: source_root,
    dependencies: threads,
  ),
  include_directories: source_root,
  dependencies: threads,
)

embed = find_program('embed.sh')
