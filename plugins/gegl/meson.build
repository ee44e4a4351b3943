exports = meson.current_source_dir() / 'exports.map'
gegl_module = shared_module(
  'warpaint-gegl',
  '../components.c', 'buffers.c', 'formats.c', 'home.c', 'module.c', 'operation.c', 'properties.c',
  'render.c', 'settings.c',
  c_args: '-DG_LOG_DOMAIN="Warpaint"',
  include_directories: '..',
  dependencies: [core, gegl],
  link_args: ['-Wl,-z,nodelete,-z,defs', '-Wl,--version-script=' + exports],
  link_depends: exports,
  install: true,
  install_dir: plugin_folder,
)
