page_parts = {
  'page_frame': files('frame.html'),
  'page_style': files('style.css'),
  'page_script': files('text.js', 'chart.js', 'flame.js', 'timeline.js', 'histogram.js', 'table.js', 'main.js'),
}

page_sources = [files('charts.c', 'page.c')]
foreach name, parts : page_parts
  page_sources += custom_target(
    name,
    input: parts,
    output: name + '.c',
    command: [embed, name, '@OUTPUT@', '@INPUT@'],
  )
endforeach
