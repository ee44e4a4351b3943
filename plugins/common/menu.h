/* Where the operations and the procedures meet. */
#pragma once

#define WP_MENU "<Image>/Filters/Warpaint"
