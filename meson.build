project(
  'warpaint', 'c',
  version: '0.2.0',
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

# GIMP 3 is this system's, or that of a folder from tools/gimp3-root. Either way the plug-in is
# linked as for a system that has it.
gimp3_root = get_option('gimp3_root')
gimp3_packages = ['gimp-3.0', 'gio-unix-2.0', 'gmodule-no-export-2.0', 'json-glib-1.0', 'lcms2']
gimp3 = []
if gimp3_root == '' or get_option('gimp3').disabled()
  gimp3_ui = dependency('gimpui-3.0', required: get_option('gimp3'), include_type: 'system')
  foreach name : gimp3_ui.found() ? gimp3_packages : []
    gimp3 += dependency(name, include_type: 'system')
  endforeach
  gimp3 += cc.find_library('m')
else
  pkg_config = gimp3_root / 'tools/gimp3-pkg-config'
  libraries = run_command(gimp3_root / 'enter', 'printenv', 'GIMP3_LIBS', check: true).stdout().strip()
  sysroot = ['--sysroot=' + gimp3_root]
  foreach packages : [gimp3_packages, ['gimpui-3.0'] + gimp3_packages]
    compile_flags = run_command(pkg_config, '--cflags', packages, check: true).stdout()
    link_flags = run_command(pkg_config, '--libs', packages, check: true).stdout()
    gimp3 += declare_dependency(
      compile_args: sysroot + compile_flags.replace('-I/', '-isystem/').split(),
      link_args: sysroot + ['-B' + libraries, '-Wl,-rpath-link,' + libraries, '-lm'] + link_flags.split(),
    )
  endforeach
  gimp3_ui = gimp3[1]
  gimp3 = gimp3[0]
endif

codecs = []
has_command = true
foreach name, version : {
  'cfitsio': '>=3.47', 'libjpeg': '>=2.0', 'libpng': '>=1.6', 'libtiff-4': '>=4.5', 'libwebp': '>=1.0',
  'libwebpdemux': '>=1.0', 'libwebpmux': '>=1.0', 'libxml-2.0': '>=2.9', 'wcslib': '>=7.0',
  'zlib': '>=1.2.9',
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
  'background', 'blur', 'box-blur', 'canny', 'convolve', 'deconvolve', 'denoise', 'fill', 'flatten',
  'hough', 'lens-blur', 'median', 'selective-blur', 'sobel', 'stars', 'straighten', 'unsharp',
]

# A primitive NAME is core/backend/primitives/NAME.h, core/backend/cpu/kernels/NAME.c and
# cuda/kernels/NAME.cu. One that has the name of a step comes with that.
primitives = [
  'auto-thresholds', 'bilateral', 'box-mean', 'canny-nms', 'correlate-2d', 'correlate-fft',
  'correlate-separable', 'draw-shapes', 'epilogue', 'find-lines', 'find-star-peaks',
  'find-uniform-tiles', 'gradient', 'label-components', 'lucy-plane', 'mask-nonzero', 'mask-op',
  'measure-blocks', 'measure-cells', 'measure-sky', 'measure-stars', 'measure-strokes',
  'nonlocal-means', 'pointwise', 'region-coverage', 'render-viewport', 'sample-pixels',
  'shear-profiles', 'similarity-mask', 'spline-down', 'spline-up', 'subtract-background',
  'survey-plane', 'warp',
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
if gimp.found() or gimp3_ui.found()
  subdir('plugins/gimp')
endif
if gimp.found()
  subdir('plugins/gimp2')
endif
if gimp3_ui.found()
  subdir('plugins/gimp3')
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
    'GIMP 2.10 plug-in': gimp.found(),
    'GIMP 3 plug-in': gimp3_ui.found(),
    'GEGL operations': gegl.found(),
    'Command': has_command,
    'CUDA back end': nvcc.found(),
  },
  bool_yn: true,
)
