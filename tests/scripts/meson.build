suites = {}
if gimp.found()
  suites += {'gimp': plugin}
endif
if gimp3_ui.found() and gegl.found() and has_command
  suites += {'gimp3': [plugin3, operations, command, german]}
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
    env: {'GIMP3_ROOT': suite == 'gimp3' ? gimp3_root : ''},
    is_parallel: suite != 'gimp3', # keys and windows want a quiet machine
    protocol: 'tap',
    suite: 'scripts',
    timeout: 1200,
  )
endforeach
