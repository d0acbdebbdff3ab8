project(
  'prfinstrument',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_FILE_OFFSET_BITS=64',
  '-DPRF_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

subdir('runtime-java')
subdir('src')
subdir('bench')
if get_option('tests')
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif

datadir = get_option('datadir')
foreach program : ['prfinstrument', 'prftrace']
  install_man('docs/man/@0@.1'.format(program))
  install_data(
    'completions/@0@.bash'.format(program),
    rename: program,
    install_dir: datadir / 'bash-completion/completions',
  )
  install_data('completions/_' + program, install_dir: datadir / 'zsh/site-functions')
endforeach
docdir = datadir / 'doc' / meson.project_name()
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: docdir)
install_subdir('docs', exclude_directories: ['man'], install_dir: docdir)
