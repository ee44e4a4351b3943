picture_dependencies = [
  core,
  vips,
  dependency('libtiff-4', include_type: 'system'),
  dependency('cfitsio', include_type: 'system'),
]
pictures = declare_dependency(
  link_with: static_library(
    'pictures',
    'convert.c', 'draft.c', 'file-format.c', 'fits-read.c', 'fits-write.c', 'inspect.c', 'libvips.c',
    'libvips-read.c', 'libvips-write.c', 'picture.c',
    dependencies: picture_dependencies,
  ),
  include_directories: '.',
  dependencies: picture_dependencies,
)

# Its link in bin/ is named warpaint, as the plug-in beside it is.
command = executable(
  'warpaint-command',
  'arguments.c', 'console.c', 'crew.c', 'help.c', 'lanes.c', 'main.c', 'plan.c', 'record.c',
  'request.c', 'stock.c', 'task.c',
  dependencies: pictures,
  install: true,
  install_dir: home,
)
install_symlink('warpaint', pointing_to: home / command.name(), install_dir: get_option('bindir'))

reference = executable(
  'make-reference', 'arguments.c', 'help.c', 'make-reference.c', dependencies: pictures,
)
man_page = custom_target(
  output: 'warpaint.1',
  command: reference,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
