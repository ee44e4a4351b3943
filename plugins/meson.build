plugin = executable(
  'warpaint',
  'call.c', 'components.c', 'outputs.c', 'paths.c', 'procedures.c', 'resources.c',
  'sources.c', 'tiles.c',
  dependencies: [core, gimp],
  install: true,
  install_dir: plugin_folder,
)
