criterion = dependency('criterion')

test(
  'base',
  executable('test_base', files('test_base.c'), dependencies: [criterion, base]),
  suite: 'unit',
)
