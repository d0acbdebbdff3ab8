fuzz_targets = {
  'archive': [archive],
  'class': [rewrite],
  'jimage': [archive],
  'rules': [cfg],
  'trace': [report],
}
foreach name, dependencies : fuzz_targets
  executable(
    'fuzz_' + name,
    'fuzz_' + name + '.c',
    dependencies: dependencies,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
