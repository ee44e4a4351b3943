plugin = executable(
  'warpaint',
  'call.c', 'components.c', 'fetch.c', 'interactive.c', 'layers.c', 'outputs.c', 'paths.c',
  'procedures.c', 'progress.c', 'query.c', 'reader.c', 'relay.c', 'resident.c', 'resources.c',
  'sources.c', 'tiles.c', 'writer.c',
  dependencies: [ui, gimp],
  install: true,
  install_dir: plugin_folder,
)
