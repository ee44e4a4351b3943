# The modules use the program's own copy of the core.
plugin_program = executable(
  'warpaint',
  '../common/components.c', 'call.c', 'extension.c', 'fetch.c', 'installed.c', 'layers.c',
  'outputs.c', 'paths.c', 'procedures.c', 'profiles.c', 'progress.c', 'query.c', 'reader.c',
  'resources.c', 'sources.c', 'stream-job.c', 'tile-wait.c', 'tiles.c', 'writer.c',
  link_whole: core_library,
  link_with: ui_model,
  dependencies: [core_headers, gimp],
  export_dynamic: true,
  install: true,
  install_dir: install_dir,
)

plugin = [
  plugin_program,
  resident_engine,
  shared_module(
    'warpaint-dialogs',
    'interactive.c',
    dependencies: ui,
    install: true,
    install_dir: install_dir,
  ),
  shared_module(
    'warpaint-batch',
    'batch/batch-image.c', 'batch/batch-report.c', 'batch/batch.c', 'batch/files.c', 'batch/save.c',
    'batch/truncation.c',
    dependencies: [core_headers, gimp, dependency('libtiff-4'), dependency('zlib')],
    install: true,
    install_dir: install_dir,
  ),
]

script_folder = get_option('gimp_script_dir')
if script_folder == ''
  script_folder = get_option('datadir') / 'gimp/2.0/scripts'
endif
install_data('warpaint-batch.scm', install_dir: script_folder)

plugin_folder = get_option('gimp_plugin_dir')
if plugin_folder == ''
  plugin_folder = get_option('libdir') / 'gimp/2.0/plug-ins'
endif
install_symlink('warpaint', pointing_to: install_dir, install_dir: plugin_folder)
