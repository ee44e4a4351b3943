# It keeps its copy of the core to itself, since the plug-in exports another.
mock_module = shared_module(
  'warpaint-cuda',
  'module.c',
  dependencies: support,
  link_args: '-Wl,--exclude-libs=ALL',
)
