# Each module names what it depends on; the order below is the direction of those dependencies.
source_root = include_directories('.')
cc.has_header('uthash.h', required: true)

subdir('base')
subdir('cfg')
subdir('classfile')
subdir('archive')
subdir('resolve')
subdir('rewrite')
subdir('trace')
subdir('report')
subdir('cli')
