/* The GPUs of the resident engine, which it lends to its clients. Any thread may call these. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct WpServer WpServer;

WpServer *wp_server_new(const char *module_folder);

/* Returns when the client has gone, and says whether the process is still fit to serve others. */
bool wp_server_attend(WpServer *server, GSocketConnection *client);

/* Gives back the GPU memory that is kept for the next client. */
void wp_server_trim(WpServer *server);
