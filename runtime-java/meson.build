runtime_sources = files(
  'src/prfruntime/v1/Prf.java',
)

runtime_jar = custom_target(
  'prf-runtime.jar',
  input: runtime_sources,
  output: 'prf-runtime.jar',
  command: [find_program('build-jar.sh'), find_program('javac'), find_program('jar'), '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'java',
)
