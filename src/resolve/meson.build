resolve_dependencies = [archive, cfg, classfile]
resolve = declare_dependency(
  link_with: static_library(
    'resolve',
    files(
      'class_info.c',
      'class_path.c',
      'dispatch.c',
      'findings.c',
      'hierarchy.c',
      'input.c',
      'jdk.c',
      'lambdas.c',
      'layer_index.c',
      'layer_plan.c',
      'layer_table.c',
      'lock_plan.c',
      'lock_table.c',
      'nearest.c',
      'overriders.c',
      'plan.c',
      'probe.c',
      'rule_match.c',
      'unmatched.c',
    ),
    dependencies: resolve_dependencies,
  ),
  dependencies: resolve_dependencies,
)
