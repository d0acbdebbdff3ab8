trace_tool_sources = files(
  'diff.c',
  'dump.c',
  'errors.c',
  'export.c',
  'html.c',
  'main.c',
  'report.c',
  'session.c',
  'set.c',
  'slow.c',
  'source.c',
  'tree.c',
)
