# Each version's plug-in compiles these with its own version.h.
plugin_sources = files(
  '../common/components.c', 'call.c', 'fetch.c', 'formats.c', 'installed.c', 'into.c',
  'layers.c', 'orphans.c', 'outputs.c', 'paths.c', 'profiles.c', 'progress.c', 'reader.c', 'request.c',
  'resources.c', 'sources.c', 'stream-job.c', 'tile-wait.c', 'writer.c',
)
dialog_sources += files('backdrop.c', 'flatting.c', 'interactive.c')

install_subdir('../../icons', install_dir: install_dir)
