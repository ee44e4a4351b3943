# The catalogues go beside the programs, so that their folder can be moved.
catalogues = import('i18n').gettext(
  'warpaint', languages: ['de', 'es', 'fr'], install_dir: install_dir / 'locale',
)[0]
