/* A kernel's weights as a picture: white for positive, red for negative. */
#pragma once

#include "widgets.h"

GtkWidget *wp_kernel_picture_new(void);

/* `kernel` may be NULL. */
void wp_kernel_picture_set(GtkWidget *picture, const WpKernel *kernel);
