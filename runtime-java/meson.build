runtime_build = custom_target(
  'runtime',
  output: ['prf-runtime.jar', 'prf-patch.jar', 'runtime_contract.h', 'prf-classes.jar'],
  depfile: 'runtime.d',
  command: [find_program('build.sh'), find_program('javac'), find_program('java'), '@OUTDIR@'],
  install: true,
  install_dir: [get_option('datadir') / 'java', false, false, false],
)
runtime_jar = runtime_build[0]
patch_jar = runtime_build[1]
runtime_contract = declare_dependency(sources: runtime_build[2], include_directories: include_directories('.'))
# The classes as they were compiled, for the unit tests.
runtime_classes = runtime_build[3]
