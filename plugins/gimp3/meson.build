version = include_directories('../../ui/gimp3')

# As objects, since the libraries would bring this system's GLib into a build against gimp3_root.
own_objects = []
foreach library : [core_library, ui_model] + kernel_libraries
  own_objects += library.extract_all_objects(recursive: false)
endforeach

# GIMP runs the program that has its folder's name. The module uses the program's copy of the core.
plugin3 = [
  executable(
    'warpaint-gimp3',
    plugin_sources, 'arguments.c', 'extension.c', 'pdb.c', 'procedures.c', 'tiles.c',
    objects: own_objects,
    include_directories: [root, version],
    dependencies: gimp3,
    export_dynamic: true,
    install: true,
    install_dir: install_dir,
  ),
  resident_engine,
  shared_module(
    'warpaint-dialogs-gimp3',
    dialog_sources, '../../ui/gimp3/toolkit.c',
    c_args: '-DG_LOG_DOMAIN="Warpaint"',
    include_directories: [root, version],
    dependencies: [gimp3_ui, gimp3],
    install: true,
    install_dir: install_dir,
  ),
]

# A plug-in that was built against another system has no GIMP to be linked into here.
if gimp3_root == ''
  plugin_folder = get_option('gimp3_plugin_dir')
  if plugin_folder == ''
    plugin_folder = get_option('libdir') / 'gimp/3.0/plug-ins'
  endif
  install_symlink('warpaint-gimp3', pointing_to: install_dir, install_dir: plugin_folder)
endif
