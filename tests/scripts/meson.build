test(
  'scripts',
  find_program('run-scripts.py'),
  args: meson.project_build_root(),
  depends: [plugin, cuda_targets, catalogues],
  protocol: 'tap',
  suite: 'scripts',
  timeout: 1200,
)
