classfile_dependencies = [base]
classfile = declare_dependency(
  link_with: static_library(
    'classfile',
    files(
      'annotations.c',
      'class_file.c',
      'code_decode.c',
      'code_encode.c',
      'code_layout.c',
      'code_tables.c',
      'emit.c',
      'execute.c',
      'flow.c',
      'frame.c',
      'known_format.c',
      'opcodes.c',
      'pool.c',
      'stack_map.c',
    ),
    dependencies: classfile_dependencies,
  ),
  dependencies: classfile_dependencies,
)
