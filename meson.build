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

plugin_folder = get_option('gimp_plugin_dir')
if plugin_folder == ''
  plugin_folder = get_option('libdir') / 'gimp/2.0/plug-ins'
endif
plugin_folder = plugin_folder / 'warpaint'

subdir('core')
subdir('cuda')
if gimp.found()
  subdir('ui')
  subdir('plugins')
  subdir('po')
  install_subdir('icons', install_dir: plugin_folder)
endif
if gegl.found()
  subdir('plugins/gegl')
endif
subdir('tests')

install_data('README.md', 'LICENSE', install_dir: get_option('datadir') / 'doc/warpaint')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/warpaint')
install_subdir('examples', install_dir: get_option('datadir') / 'doc/warpaint')

summary({'GIMP plug-in': gimp.found(), 'CUDA back end': nvcc.found()}, bool_yn: true)
