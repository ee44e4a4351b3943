project(
  'warpaint', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
defines = ['-DWP_VERSION="@0@"'.format(meson.project_version()), '-DGETTEXT_PACKAGE="warpaint"']
add_project_arguments(
  defines, '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla',
  language: 'c',
)

glib = dependency('glib-2.0', version: '>=2.68')
gimp = dependency('gimp-2.0', version: '>=2.10', required: get_option('gimp'), include_type: 'system')
gimp_ui = dependency('gimpui-2.0', required: gimp.found(), include_type: 'system')
gegl = dependency('gegl-0.4', required: get_option('gegl'), include_type: 'system')

codecs = []
has_command = true
foreach name, version : {
  'cfitsio': '>=3.47', 'libjpeg': '>=2.0', 'libpng': '>=1.6', 'libtiff-4': '>=4.5', 'libwebp': '>=1.0',
  'libwebpdemux': '>=1.0', 'libwebpmux': '>=1.0', 'libxml-2.0': '>=2.9', 'zlib': '>=1.2.9',
}
  codecs += dependency(name, version: version, required: get_option('cli'), include_type: 'system')
  has_command = has_command and codecs[-1].found()
endforeach

# The programs and modules find each other in this folder. The shell, GIMP and GEGL get links to it.
install_dir = get_option('prefix') / get_option('libdir') / 'warpaint'

# Includes name their files from here.
root = include_directories('.')

# A step NAME is core/ops/NAME.c and tests/ops/test-NAME.c. Keep these in alphabetical order.
steps = [
  'blur', 'box-blur', 'canny', 'convolve', 'deconvolve', 'denoise', 'fill', 'flatten', 'hough',
  'median', 'selective-blur', 'sobel', 'stars', 'unsharp',
]

# A primitive NAME is core/backend/primitives/NAME.h, core/backend/cpu/kernels/NAME.c and
# cuda/kernels/NAME.cu. One that has the name of a step comes with that.
primitives = [
  'auto-thresholds', 'bilateral', 'box-mean', 'canny-nms', 'correlate-2d', 'correlate-fft',
  'correlate-separable', 'draw-shapes', 'epilogue', 'find-lines', 'find-star-peaks',
  'find-uniform-tiles', 'gradient', 'label-components', 'lucy-plane', 'mask-nonzero', 'mask-op',
  'measure-blocks', 'measure-sky', 'nonlocal-means', 'pointwise', 'region-coverage',
  'render-viewport', 'similarity-mask', 'spline-down', 'spline-up', 'subtract-background',
  'survey-plane',
]
fs = import('fs')
foreach step : steps
  if fs.exists('core/backend/primitives' / step + '.h')
    primitives += step
  endif
endforeach

subdir('core')
subdir('cuda')
subdir('po')
subdir('ui')
subdir('plugins/engine')
if gimp.found()
  subdir('plugins/gimp2')
  install_subdir('icons', install_dir: install_dir)
endif
operations = []
if gegl.found()
  subdir('plugins/gegl')
endif
if has_command
  subdir('cli')
endif
if get_option('tests')
  subdir('tests')
endif

install_data('README.md', 'LICENSE', install_dir: get_option('datadir') / 'doc/warpaint')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/warpaint')
install_subdir('examples', install_dir: get_option('datadir') / 'doc/warpaint')

summary(
  {
    'GIMP plug-in': gimp.found(),
    'GEGL operations': gegl.found(),
    'Command': has_command,
    'CUDA back end': nvcc.found(),
  },
  bool_yn: true,
)
