ui_include = include_directories('.')

ui = declare_dependency(
  link_with: static_library(
    'warpaint-ui',
    'bucket.c', 'dialog.c', 'fields.c', 'findings.c', 'form.c', 'kernel-field.c', 'kernel-grid.c',
    'kernel-picture.c', 'panel.c', 'preset-bar.c', 'renderer.c', 'status.c', 'steps.c', 'texts.c',
    'viewer.c', 'viewport.c', 'widgets.c',
    c_args: '-DG_LOG_DOMAIN="Warpaint"',
    dependencies: [core_headers, gimp_ui],
  ),
  include_directories: ui_include,
  dependencies: [core_headers, gimp_ui],
)
