suites = {}
if gimp.found()
  suites += {'gimp': plugin}
endif
if gegl.found()
  suites += {'gimp3': [operations, resident_engine]}
endif
if has_command
  suites += {'command': [command, man_page, mock_module]}
endif
foreach suite, programs : suites
  test(
    suite,
    find_program('run-scripts.py'),
    args: [meson.project_build_root(), suite],
    depends: [programs, cuda_targets, catalogues],
    protocol: 'tap',
    suite: 'scripts',
    timeout: 1200,
  )
endforeach
