# The modules use the program's own copy of the core.
plugin_program = executable(
  'warpaint',
  'call.c', 'components.c', 'fetch.c', 'installed.c', 'layers.c', 'outputs.c', 'paths.c',
  'procedures.c', 'profiles.c', 'progress.c', 'query.c', 'reader.c', 'relay.c', 'resident.c',
  'resources.c', 'sources.c', 'tiles.c', 'wire.c', 'writer.c',
  include_directories: ui_include,
  link_whole: core_library,
  dependencies: [core_headers, gimp],
  export_dynamic: true,
  install: true,
  install_dir: home,
)

plugin = [
  plugin_program,
  resident_engine,
  shared_module(
    'warpaint-dialogs',
    'interactive.c',
    dependencies: ui,
    install: true,
    install_dir: home,
  ),
  shared_module(
    'warpaint-batch',
    'batch/batch.c', 'batch/damage.c', 'batch/files.c', 'batch/record.c', 'batch/save.c',
    'batch/work.c',
    dependencies: [core_headers, gimp, dependency('libtiff-4'), dependency('zlib')],
    install: true,
    install_dir: home,
  ),
]

script_folder = get_option('gimp_script_dir')
if script_folder == ''
  script_folder = get_option('datadir') / 'gimp/2.0/scripts'
endif
install_data('scripts/warpaint-batch.scm', install_dir: script_folder)

plugin_folder = get_option('gimp_plugin_dir')
if plugin_folder == ''
  plugin_folder = get_option('libdir') / 'gimp/2.0/plug-ins'
endif
install_symlink('warpaint', pointing_to: home, install_dir: plugin_folder)
