plugin = executable(
  'warpaint',
  'call.c', 'outputs.c', 'procedures.c', 'sources.c', 'tiles.c',
  dependencies: [core, gimp],
  install: true,
  install_dir: plugin_folder,
)
