headers = declare_dependency(
  include_directories: include_directories('../../ui/gimp2'), dependencies: core_headers,
)

# The modules use the program's own copy of the core.
plugin_program = executable(
  'warpaint',
  plugin_sources, 'batch/procedure.c', 'extension.c', 'pdb.c', 'procedures.c', 'query.c', 'tiles.c',
  link_whole: [core_library, ui_model],
  dependencies: [headers, gimp],
  export_dynamic: true,
  install: true,
  install_dir: install_dir,
)

plugin = [
  plugin_program,
  resident_engine,
  shared_module(
    'warpaint-dialogs',
    dialog_sources, '../../ui/gimp2/toolkit.c', 'batch/batch-dialog.c', 'batch/batch-list.c',
    c_args: '-DG_LOG_DOMAIN="Warpaint"',
    dependencies: [headers, gimp_ui],
    install: true,
    install_dir: install_dir,
  ),
  shared_module(
    'warpaint-batch',
    'batch/batch-image.c', 'batch/batch-report.c', 'batch/batch.c', 'batch/files.c', 'batch/save.c',
    'batch/truncation.c',
    dependencies: [headers, gimp, dependency('libtiff-4'), dependency('zlib')],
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
