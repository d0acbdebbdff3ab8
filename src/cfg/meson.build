cfg_dependencies = [base]
cfg = declare_dependency(
  link_with: static_library(
    'cfg',
    files(
      'rule_line.c',
      'rules.c',
      'walltime.c',
    ),
    dependencies: cfg_dependencies,
  ),
  dependencies: cfg_dependencies,
)
