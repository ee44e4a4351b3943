exports = meson.current_source_dir() / 'exports.map'
operations = shared_module(
  'warpaint-gegl',
  '../common/components.c', 'blur-shape.c', 'buffers.c', 'devices.c', 'documents.c', 'formats.c', 'module.c',
  'operation.c', 'properties.c', 'regions.c', 'render.c', 'settings.c',
  c_args: '-DG_LOG_DOMAIN="Warpaint"',
  dependencies: [core, gegl],
  link_args: ['-Wl,-z,nodelete,-z,defs', '-Wl,--version-script=' + exports],
  link_depends: exports,
  install: true,
  install_dir: install_dir,
)

operation_folder = get_option('gegl_plugin_dir')
if operation_folder == ''
  operation_folder = get_option('libdir') / 'gegl-0.4'
endif
install_symlink('warpaint.so', pointing_to: install_dir / 'libwarpaint-gegl.so', install_dir: operation_folder)
