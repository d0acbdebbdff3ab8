executable('floor', 'rewrite/floor.c', dependencies: archive, build_by_default: false)
