trace_dependencies = [runtime_contract, base, dependency('libdeflate')]
trace = declare_dependency(
  link_with: static_library(
    'trace',
    files(
      'block.c',
      'event_files.c',
      'folder.c',
      'header.c',
      'kept_calls.c',
      'locks.c',
      'migration.c',
      'paths.c',
      'pauses.c',
      'replay.c',
      'request.c',
      'run.c',
      'sample_blocks.c',
      'stack.c',
      'statement_uses.c',
      'tables.c',
      'thread.c',
      'totals.c',
      'trace.c',
    ),
    dependencies: trace_dependencies,
  ),
  dependencies: trace_dependencies,
)
