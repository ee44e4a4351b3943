/* The extension's own side. */
#pragma once

void wp_extension_query(void);

/* Returns only where the engine is switched off, or cannot be kept. */
void wp_extension_run(void);
