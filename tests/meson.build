subdir('unit')

test(
  'end to end',
  find_program('pytest-3', 'pytest'),
  args: ['-q', '-n', 'auto', meson.current_source_dir() / 'e2e'],
  env: {'PRF_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
  suite: 'e2e',
  is_parallel: false,
  timeout: 900,
)
