picture_dependencies = [core, codecs]
pictures = declare_dependency(
  link_with: static_library(
    'pictures',
    'io/codec.c', 'io/exif.c', 'io/file-format.c', 'io/fits-cards.c', 'io/fits-codec.c',
    'io/fits-mend.c', 'io/fits-read.c', 'io/fits-wcs.c', 'io/fits-write.c',
    'io/image-file.c', 'io/jpeg-codec.c',
    'io/jpeg-segments.c', 'io/metadata.c', 'io/orientation.c', 'io/photoshop.c', 'io/png-chunks.c',
    'io/png-codec.c', 'io/saving.c', 'io/tiff-codec.c', 'io/tiff-description.c', 'io/tiff-exif.c',
    'io/tiff-layout.c', 'io/tiff-read.c', 'io/tiff-tags.c', 'io/tiff-write.c', 'io/webp-codec.c',
    'io/xmp.c',
    c_args: '-D_GNU_SOURCE',
    dependencies: picture_dependencies,
  ),
  dependencies: picture_dependencies,
)

# Its link in bin/ is named warpaint, as the plug-in beside it is.
command = executable(
  'warpaint-command',
  'arguments.c', 'console.c', 'help.c', 'main.c', 'request.c', 'stop.c',
  'batch/buffer-pool.c', 'batch/device-pool.c', 'batch/file-job.c', 'batch/file-list.c',
  'batch/file-pool.c', 'batch/page-job.c', 'batch/report-stream.c', 'batch/star-list.c',
  dependencies: pictures,
  install: true,
  install_dir: install_dir,
  install_rpath: '$ORIGIN', # where the archive has wcslib
)
install_symlink('warpaint', pointing_to: install_dir / command.name(), install_dir: get_option('bindir'))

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
