# The tests read PNG files with it.
cairo = dependency('cairo', include_type: 'system')

support = declare_dependency(
  link_with: static_library(
    'support', 'support/devices.c', 'support/drawings.c', 'support/faults.c', 'support/fields.c',
    'support/kernels.c', 'support/layers.c', 'support/lucy.c', 'support/mazes.c', 'support/mock.c',
    'support/mock-deferring.c', 'support/orders.c', 'support/photos.c', 'support/picture.c',
    'support/reference.c', 'support/reference-convolve.c', 'support/reference-smooth.c',
    'support/resident.c',
    'support/samples.c', 'support/sweeps.c', 'support/watch.c',
    c_args: '-fno-sanitize=all', # the references would take most of a sanitized run
    dependencies: [core, cairo],
  ),
  dependencies: [core, cairo],
)

subdir('mock')

# Numbers must read the same where the decimal mark is a comma.
localedef = find_program('localedef', required: false)
german = []
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  german = custom_target(
    output: 'de_DE.UTF-8',
    command: [localedef, '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'],
  )
endif

suites = [
  'contract/contract',
  'ops/deconvolve-photos', 'ops/deconvolve-stars', 'ops/denoise-photos', 'ops/fill-flats',
  'ops/fill-hints', 'ops/fill-line-art',
  'ops/flatten-modes', 'ops/hough-outputs', 'ops/hough-range', 'ops/hough-skew', 'ops/missing',
  'ops/stars-measures',
  'recipe/fuzz', 'recipe/kernel', 'recipe/recipe',
  'run/engine', 'run/filters', 'run/large', 'run/layers', 'run/limits', 'run/long-work',
  'run/preview', 'run/profile', 'run/runner',
  'run/stacks', 'run/tiled',
  'ui/settings',
]
foreach step : steps
  suites += 'ops' / step
endforeach
further_sources = {'contract': files('contract/bands.c', 'contract/examples.c', 'contract/rows.c')}

foreach path : suites
  folder = path.split('/')[0]
  name = path.split('/')[1]
  test(
    name,
    executable(
      'test-' + name, folder / 'test-@0@.c'.format(name), further_sources.get(name, []),
      link_with: ui_model, dependencies: support,
    ),
    args: '--keep-going',
    depends: [cuda_targets, german, mock_module, resident_engine],
    env: {'LOCPATH': meson.current_build_dir()},
    workdir: meson.project_source_root(),
    protocol: 'tap',
    suite: 'core',
    timeout: 1200,
  )
endforeach

executable(
  'bench',
  'bench/convolve.c', 'bench/cpu.c', 'bench/fill.c', 'bench/filters.c', 'bench/lens.c',
  'bench/lines.c', 'bench/link.c', 'bench/long-work.c', 'bench/main.c', 'bench/sharpen.c', 'bench/smoothing.c',
  'bench/scans.c', 'bench/stars.c', 'bench/timing.c', 'bench/trial.c',
  dependencies: support,
)
foreach script : ['convolve', 'cpu', 'denoise', 'fill', 'lines', 'scans', 'sharpen', 'smoothing']
  import('fs').copyfile('bench' / script + '_peers.py')
endforeach

if has_command
  executable('copy-files', 'bench/copy-files.c', dependencies: pictures)
endif

if gegl.found()
  graphs = declare_dependency(sources: 'gegl/graphs.c', dependencies: [support, gegl])
  executable('bench-gegl', 'bench/gegl.c', dependencies: graphs)
  test_gegl = executable('test-gegl', 'gegl/test-operations.c', dependencies: graphs)
  foreach device : ['cpu', 'cuda', 'mock']
    test(
      device,
      test_gegl,
      args: [device, '--keep-going'],
      depends: [operations, resident_engine, mock_module, cuda_targets],
      workdir: meson.project_source_root(),
      protocol: 'tap',
      suite: 'gegl',
      timeout: 1200,
    )
  endforeach
endif

if gimp.found()
  test_plugin = executable(
    'test-warpaint',
    'gimp/calls.c', 'gimp/driver.c', 'gimp/first-calls.c', 'gimp/fixtures.c', 'gimp/main.c',
    'gimp/processes.c', 'gimp/repaints.c', 'gimp/soak.c', 'gimp/test-bucket.c', 'gimp/test-canvas.c',
    'gimp/test-comforts.c', 'gimp/test-convolve.c', 'gimp/test-dialogs.c',
    'gimp/test-engine.c', 'gimp/test-errors.c',
    'gimp/test-fill.c', 'gimp/test-filters.c', 'gimp/test-into.c', 'gimp/test-layers.c',
    'gimp/test-lines.c', 'gimp/test-stars.c', 'gimp/test-traffic.c', 'gimp/test-window.c',
    dependencies: [support, gimp_ui],
  )
  foreach suite : ['cpu', 'cuda', 'mock', 'alone', 'window', 'dialogs', 'german'] + (gegl.found() ? ['canvas'] : [])
    test(
      suite,
      find_program('gimp/in-gimp.sh'),
      args: [meson.project_build_root(), suite],
      depends: [plugin, operations, test_plugin, mock_module, cuda_targets, catalogues, german],
      protocol: 'tap',
      suite: 'gimp',
      is_parallel: suite in ['cpu', 'cuda', 'mock', 'alone'], # keys and windows want a quiet machine
      timeout: 1200,
    )
  endforeach
endif
subdir('scripts')
