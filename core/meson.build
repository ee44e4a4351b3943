core_include = include_directories('.')
core_dependencies = [
  glib,
  dependency('gio-unix-2.0'),
  dependency('gmodule-no-export-2.0'),
  dependency('json-glib-1.0'),
  dependency('lcms2', include_type: 'system'),
  cc.find_library('m'),
]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
endif

kernel_libraries = []
foreach isa, flags : instruction_sets
  kernel_libraries += static_library(
    'kernels-' + isa,
    files(
      'cpu/kernels/alpha.c',
      'cpu/kernels/box.c',
      'cpu/kernels/combine.c',
      'cpu/kernels/components.c',
      'cpu/kernels/correlate.c',
      'cpu/kernels/costs.c',
      'cpu/kernels/dense.c',
      'cpu/kernels/edges.c',
      'cpu/kernels/fft.c',
      'cpu/kernels/glance.c',
      'cpu/kernels/gradient.c',
      'cpu/kernels/lines.c',
      'cpu/kernels/marks.c',
      'cpu/kernels/masks.c',
      'cpu/kernels/match.c',
      'cpu/kernels/resample.c',
      'cpu/kernels/rows.c',
      'cpu/kernels/stars.c',
      'cpu/kernels/survey.c',
      'cpu/kernels/table.c',
      'cpu/kernels/waves.c',
    ),
    # These let the compiler vectorise selects and square roots, and still keep NaN's meaning.
    c_args: flags + ['-DWP_ISA=' + isa, '-fno-math-errno', '-fno-trapping-math'],
    dependencies: core_dependencies,
  )
endforeach

core_library = static_library(
  'warpaint-core',
  files(
    'convolution.c',
    'cpu/cpu.c',
    'cpu/follow.c',
    'cpu/kernels.c',
    'crop.c',
    'edges.c',
    'engine.c',
    'estimate.c',
    'fft-plan.c',
    'files/atomic-file.c',
    'files/guard.c',
    'fill/flood.c',
    'fill/likeness.c',
    'fill/regions.c',
    'fill/scout.c',
    'fill/spread.c',
    'flow.c',
    'gaussian.c',
    'home.c',
    'host.c',
    'image.c',
    'input.c',
    'job.c',
    'kernel/cells.c',
    'kernel/kernel.c',
    'kernel/load.c',
    'kernel/shapes.c',
    'kernel/table.c',
    'lines/accumulator.c',
    'lines/list.c',
    'lines/search.c',
    'lines/skew.c',
    'mask.c',
    'module.c',
    'ops/blur.c',
    'ops/box-blur.c',
    'ops/canny.c',
    'ops/convolve.c',
    'ops/fill.c',
    'ops/flatten.c',
    'ops/hough.c',
    'ops/sobel.c',
    'ops/stars.c',
    'overlay.c',
    'param.c',
    'param-load.c',
    'parts/cut.c',
    'parts/filters.c',
    'parts/parts.c',
    'parts/pixels.c',
    'parts/resample.c',
    'pipeline.c',
    'presets.c',
    'preview.c',
    'profile.c',
    'recipe.c',
    'recipe-rules.c',
    'registry.c',
    'remote/client.c',
    'remote/keeper.c',
    'remote/perform.c',
    'remote/server.c',
    'remote/stubs.c',
    'report.c',
    'report-file.c',
    'runner.c',
    'script.c',
    'stars.c',
    'taps.c',
    'transfer.c',
    'words.c',
  ),
  link_whole: kernel_libraries,
  dependencies: core_dependencies,
)

core_headers = declare_dependency(include_directories: core_include, dependencies: core_dependencies)
core = declare_dependency(link_with: core_library, dependencies: core_headers)

resident_engine = executable(
  'warpaint-engine',
  'remote/main.c',
  dependencies: core,
  install: true,
  install_dir: home,
)
