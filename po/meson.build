# The catalogues go beside the plug-in, so that its folder can be moved.
catalogues = import('i18n').gettext(
  'warpaint', languages: ['de', 'es', 'fr'], install_dir: plugin_folder / 'locale',
)[0]
