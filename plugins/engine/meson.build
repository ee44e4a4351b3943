resident_engine = executable(
  'warpaint-engine',
  'main.c',
  dependencies: core,
  install: true,
  install_dir: install_dir,
)
