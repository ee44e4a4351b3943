# nvcc is called directly: Meson 1.0's CUDA support does not notice changes to headers.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
cuda_targets = []
if not nvcc.found()
  if not get_option('cuda').disabled()
    message('No nvcc, so only the CPU back end is built. For the GPU, install CUDA 12 or 13.')
  endif
  subdir_done()
endif

architectures = get_option('gpu_architectures')
nvcc_flags = defines + [
  '-std=c++17', '-O3', '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
  '-ftz=true', '-prec-div=false', '-prec-sqrt=false', '-Xfatbin=-compress-all',
  '-I' + meson.project_source_root() / 'core',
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

cuda_objects = []
foreach name : [
  'box', 'combine', 'correlate', 'correlate-fused', 'gradient', 'memory', 'module', 'resample',
]
  cuda_objects += custom_target(
    input: name + '.cu', output: name + '.o', depfile: name + '.d', command: nvcc_compile,
  )
endforeach

cuda_targets += custom_target(
  input: cuda_objects,
  output: 'libwarpaint-cuda.so',
  command: nvcc_link,
  install: true,
  install_dir: plugin_folder,
)

# What the benchmark compares with. It is never installed.
toolkit = import('fs').parent(import('fs').parent(nvcc.full_path()))
has_npp = cc.has_header(
  'nppi_filtering_functions.h', args: '-I' + toolkit / 'include',
) and cc.find_library('nppif', dirs: toolkit / 'lib64', required: false).found()

peers_object = custom_target(
  input: 'peers/peers.cu',
  output: 'peers.o',
  depfile: 'peers.d',
  command: nvcc_compile + ['-DWP_HAS_NPP=@0@'.format(has_npp.to_int())],
)
cuda_targets += custom_target(
  input: peers_object,
  output: 'libwarpaint-peers.so',
  command: nvcc_link + (has_npp ? ['-lnppif', '-lnppc'] : []),
  build_by_default: true,
)
