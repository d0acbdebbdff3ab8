cli_common = declare_dependency(
  link_with: static_library('cli_common', files('message.c'), dependencies: base),
  dependencies: base,
)
