mock_module = shared_module('warpaint-cuda', 'module.c', dependencies: support)
