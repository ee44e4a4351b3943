ui_model = static_library(
  'warpaint-ui-model',
  'model/clicks.c', 'model/plain-words.c', 'model/presets.c', 'model/recent-colors.c',
  'model/renderer.c', 'model/script.c', 'model/window-state.c',
  c_args: '-DG_LOG_DOMAIN="Warpaint"',
  dependencies: core_headers,
)

# Each version's plug-in compiles these with its own version.h and toolkit.c.
dialog_sources = files(
  'bucket.c', 'dialog.c', 'panel.c', 'steps.c', 'texts.c',
  'widgets/fields.c', 'widgets/findings.c', 'widgets/form.c', 'widgets/kernel-field.c',
  'widgets/kernel-grid.c', 'widgets/kernel-picture.c', 'widgets/layer-list.c',
  'widgets/preset-bar.c', 'widgets/status.c', 'widgets/swatches.c', 'widgets/trail.c',
  'widgets/viewer.c', 'widgets/viewport.c', 'widgets/widgets.c', 'widgets/window.c',
)
