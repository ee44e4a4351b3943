#pragma once

/* How many threads this process can keep busy, by its affinity and its control group's quota. */
int wp_usable_processors(void);
