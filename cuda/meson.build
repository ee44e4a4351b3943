# nvcc is called directly: Meson 1.0's CUDA support does not notice changes to headers.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
cuda_targets = []
if not nvcc.found()
  if not get_option('cuda').disabled()
    message('No nvcc, so only the CPU back end is built. For the GPU, install CUDA 12 or 13.')
  endif
  subdir_done()
endif

toolkit = fs.parent(fs.parent(nvcc.full_path()))
architectures = get_option('gpu_architectures')
nvcc_flags = defines + [
  '-std=c++17', '-O3', '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
  '-Xcompiler=-Wno-missing-field-initializers', # unlike C, it wants every designated field
  '-ftz=true', '-prec-div=false', '-prec-sqrt=false', '-Xfatbin=-compress-all',
  '-I' + meson.project_source_root(), '-I' + meson.project_build_root(),
  '-include', meson.current_source_dir() / 'runtime/prelude.cuh',
  '-isystem', glib.get_variable('includedir') / 'glib-2.0',
  '-isystem', glib.get_variable('libdir') / 'glib-2.0/include',
  '-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1]),
]
foreach architecture : architectures
  nvcc_flags += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
if get_option('werror')
  nvcc_flags += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif

nvcc_compile = [nvcc, nvcc_flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']
nvcc_link = [
  nvcc, '-shared', '-cudart=static', '-Xlinker=--no-undefined,--exclude-libs=ALL',
  '@INPUT@', '-o', '@OUTPUT@',
  '-L' + glib.get_variable('libdir'), '-lgio-2.0', '-lglib-2.0',
]

kernels = []
foreach primitive : primitives
  kernels += 'kernels' / primitive
endforeach

cuda_objects = []
foreach name : kernels + [
  'kernels/stages/correlate-bytes', 'kernels/stages/correlate-fused', 'kernels/stages/features',
  'kernels/stages/fft-columns', 'kernels/stages/fft-one-pass', 'kernels/stages/lucy-separable',
  'kernels/stages/median-histograms', 'kernels/stages/sharpen-fused', 'kernels/stages/vote',
  'runtime/costs', 'runtime/cufft', 'runtime/memory', 'runtime/module', 'runtime/transfers',
]
  cuda_objects += custom_target(
    input: name + '.cu', output: '@BASENAME@.o', depfile: '@BASENAME@.d', command: nvcc_compile,
  )
endforeach

cuda_targets += custom_target(
  input: cuda_objects,
  output: 'libwarpaint-cuda.so',
  # cuFFT is opened by its name, and not every toolkit is on the loader's path.
  command: nvcc_link + ['-Xlinker=-rpath,@0@/lib64:@0@/lib'.format(toolkit)],
  install: true,
  install_dir: install_dir,
)

if not get_option('tests')
  subdir_done()
endif

# What the benchmark compares with. It is never installed.
npp = get_option('npp_dir')
if npp == ''
  npp = toolkit
endif
has_npp = fs.exists(npp / 'include/nppi_filtering_functions.h')
npp_flags = []
if has_npp
  # NVIDIA's wheel has the libraries only under their versioned names.
  release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split('.')[0]
  npp_flags = ['-l:libnppif.so.' + release, '-l:libnppc.so.' + release]
  foreach folder : [npp / 'lib', npp / 'lib64']
    npp_flags += ['-L' + folder, '-Xlinker=-rpath,' + folder]
  endforeach
endif

peers_object = custom_target(
  input: '../tests/bench/peers.cu',
  output: 'peers.o',
  depfile: 'peers.d',
  command: nvcc_compile + ['-DWP_HAS_NPP=@0@'.format(has_npp.to_int()), '-I' + npp / 'include'],
)
cuda_targets += custom_target(
  input: peers_object,
  output: 'libwarpaint-peers.so',
  command: nvcc_link + npp_flags,
  build_by_default: true,
)
