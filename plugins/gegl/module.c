/* The entry points that GEGL looks for. Every program that starts GEGL comes through here, so they
 * only register types. Those are static, since the module is linked never to unload. */
#include <gegl-plugin.h>

#include "devices.h"
#include "operation.h"

const GeglModuleInfo *gegl_module_query(GTypeModule *module);
gboolean gegl_module_register(GTypeModule *module);

const GeglModuleInfo *gegl_module_query(G_GNUC_UNUSED GTypeModule *module)
{
    static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
    return &info;
}

gboolean gegl_module_register(G_GNUC_UNUSED GTypeModule *module)
{
    wp_gegl_find_install_dir();
    for (const WpOp *const *op = wp_ops; *op; op++)
        if ((*op)->role != WP_ROLE_FLATTENS) /* the drawing operations have flattened already */
            wp_gegl_register(*op);
    wp_gegl_register(NULL);
    return TRUE;
}
