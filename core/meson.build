core_dependencies = [
  glib,
  dependency('gio-unix-2.0'),
  dependency('gmodule-no-export-2.0'),
  dependency('json-glib-1.0'),
  dependency('lcms2', include_type: 'system'),
  cc.find_library('m'),
]

lists = configuration_data()
foreach key, names : {'OPS': steps, 'PRIMITIVES': primitives}
  lists.set(key, 'X(@0@)'.format(') X('.join(names).replace('-', '_')))
endforeach
configure_file(input: 'base/lists.h.in', output: 'lists.h', configuration: lists)

kernels = []
foreach primitive : primitives
  kernels += files('backend/cpu/kernels' / primitive + '.c')
endforeach
ops = []
foreach step : steps
  ops += files('ops' / step + '.c')
endforeach

core_headers = declare_dependency(include_directories: root, dependencies: core_dependencies)

# These let the compiler vectorise selects and square roots, and still keep NaN's meaning.
vector_flags = ['-fno-math-errno', '-fno-trapping-math']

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
    kernels,
    files(
      'backend/cpu/simd/alpha.c', 'backend/cpu/simd/components.c', 'backend/cpu/simd/costs.c',
      'backend/cpu/simd/features.c', 'backend/cpu/simd/fft.c', 'backend/cpu/simd/median-columns.c',
      'backend/cpu/simd/median-keys.c', 'backend/cpu/simd/median-pivots.c',
      'backend/cpu/simd/rows.c', 'backend/cpu/simd/table.c',
    ),
    c_args: flags + vector_flags + ['-DWP_ISA=' + isa],
    dependencies: core_headers,
  )
endforeach

core_library = static_library(
  'warpaint-core',
  ops,
  files(
    'algo/background/closing.c', 'algo/background/mesh.c', 'algo/background/paper.c',
    'algo/background/sky.c', 'algo/background/surface.c',
    'algo/convolve/convolution.c', 'algo/convolve/fft-plan.c', 'algo/convolve/gaussian.c',
    'algo/convolve/missing.c', 'algo/convolve/taps.c',
    'algo/deconvolve/cutout.c', 'algo/deconvolve/lucy.c', 'algo/deconvolve/star-kernel.c',
    'algo/deconvolve/survey.c',
    'algo/denoise/noise.c', 'algo/denoise/passes.c',
    'algo/drawing/overlay.c',
    'algo/edges/edges.c', 'algo/edges/range.c',
    'algo/fill/bounds.c', 'algo/fill/flats.c', 'algo/fill/flood.c', 'algo/fill/regions.c',
    'algo/fill/similarity.c', 'algo/fill/spread.c', 'algo/fill/strokes.c', 'algo/fill/watershed.c',
    'algo/fill/window.c',
    'algo/kernel/cells.c', 'algo/kernel/kernel.c', 'algo/kernel/shapes.c', 'algo/kernel/table.c',
    'algo/lens/depth.c', 'algo/lens/lens.c',
    'algo/lines/accumulator.c', 'algo/lines/list.c', 'algo/lines/search.c', 'algo/lines/skew.c',
    'algo/masks/mask.c',
    'algo/stars/stars.c', 'algo/stars/width.c',
    'algo/straighten/scene.c', 'algo/straighten/text.c', 'algo/straighten/turn.c',
    'backend/cpu/convert.c', 'backend/cpu/cpu.c', 'backend/cpu/kernels.c', 'backend/cpu/row-sync.c',
    'backend/cuda-loader.c',
    'backend/remote/client.c', 'backend/remote/dispatch.c', 'backend/remote/line.c',
    'backend/remote/server.c', 'backend/remote/supervisor.c',
    'backend/staging/bands.c', 'backend/staging/copier.c', 'backend/staging/trip.c',
    'backend/tiled/copy.c', 'backend/tiled/size.c', 'backend/tiled/tile.c', 'backend/tiled/tiled.c',
    'base/cgroup.c', 'base/error.c', 'base/install-dir.c', 'base/memory-budget.c',
    'base/processors.c',
    'files/atomic-file.c', 'files/overwrite-guard.c', 'files/report-file.c',
    'image/image.c', 'image/layer.c', 'image/profile.c', 'image/row-stream.c',
    'ops/fill-paint.c', 'ops/registry.c',
    'recipe/job.c', 'recipe/kernel-load.c', 'recipe/kernel-shapes.c', 'recipe/param-load.c',
    'recipe/param.c', 'recipe/recipe.c', 'recipe/rules.c', 'recipe/stock-presets.c',
    'recipe/words.c',
    'report/csv.c', 'report/report.c',
    'run/attempt.c', 'run/cost.c', 'run/crop.c', 'run/devices.c', 'run/layer-cache.c', 'run/look.c',
    'run/pipeline.c', 'run/plan.c', 'run/preview.c', 'run/result.c', 'run/runner.c', 'run/sketch.c',
    'run/step-layer.c', 'run/transfer.c',
  ),
  c_args: vector_flags,
  link_whole: kernel_libraries,
  dependencies: core_headers,
)

core = declare_dependency(link_with: core_library, dependencies: core_headers)
