resident_engine = executable(
  'warpaint-engine',
  'main.c', 'sleep.c',
  dependencies: core,
  install: true,
  install_dir: install_dir,
)
