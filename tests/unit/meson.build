criterion = dependency('criterion')

unit_tests = {
  'archive': [archive],
  'base': [base],
  'cfg': [cfg],
  'classfile': [classfile, archive],
  'resolve': [resolve],
  'rewrite': [rewrite],
  'trace': [trace],
  'report': [report],
}
foreach name, dependencies : unit_tests
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [criterion] + dependencies), suite: 'unit')
endforeach
test('runtime', find_program('java/run.sh'), args: runtime_classes, suite: 'unit', timeout: 120)
