plugin = executable(
  'warpaint',
  'call.c', 'components.c', 'interactive.c', 'outputs.c', 'paths.c', 'procedures.c',
  'query.c', 'resources.c', 'sources.c', 'tiles.c',
  dependencies: [ui, gimp],
  install: true,
  install_dir: plugin_folder,
)
