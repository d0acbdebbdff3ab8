runtime_jar_c = custom_target(
  'runtime_jar.c',
  input: runtime_jar,
  output: 'runtime_jar.c',
  command: [embed, 'runtime_jar', '@OUTPUT@', '@INPUT@'],
)

patch_jar_c = custom_target(
  'patch_jar.c',
  input: patch_jar,
  output: 'patch_jar.c',
  command: [embed, 'patch_jar', '@OUTPUT@', '@INPUT@'],
)

rewrite_dependencies = [resolve]
rewrite = declare_dependency(
  link_with: static_library(
    'rewrite',
    files(
      'accessor.c',
      'body.c',
      'class_rewrite.c',
      'constructor.c',
      'copy_package.c',
      'earlier_probes.c',
      'gates.c',
      'jar_index.c',
      'jdk_patch.c',
      'layer_probes.c',
      'lock_probes.c',
      'method_rewrite.c',
      'placement.c',
      'rewrite.c',
      'rule_probes.c',
      'runtime_calls.c',
      'runtime_copy.c',
      'runtime_install.c',
      'sites.c',
      'weaver.c',
      'word_lists.c',
    ),
    patch_jar_c,
    runtime_jar_c,
    dependencies: rewrite_dependencies,
  ),
  dependencies: rewrite_dependencies,
)
