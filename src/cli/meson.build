cli_common = declare_dependency(
  link_with: static_library('cli_common', files('message.c', 'options.c'), dependencies: base),
  dependencies: base,
)

subdir('trace_tool')
executable('prftrace', trace_tool_sources, dependencies: [cli_common, report], install: true)

subdir('instrument_tool')
executable(
  'prfinstrument',
  instrument_tool_sources,
  dependencies: [cli_common, rewrite, dependency('jansson')],
  install: true,
)
