/* XMP, without the properties that a change makes untrue. If there are none it keeps its bytes. */
#include <libxml/parser.h>

#include "metadata.h"

#define ADOBE "http://ns.adobe.com/"
#define GOOGLE "http://ns.google.com/photos/"

/* A prefix is the writer's choice, so they go by the start of their namespace. */
static const struct {
    const char *space, *names; /* NULL for all of its names */
    unsigned voided_by;
} fragile[] = {
    {ADOBE "xap/1.0/", "Thumbnails PageInfo", WP_ALWAYS},
    {ADOBE "xmp/note/", "HasExtendedXMP", WP_ALWAYS},
    {ADOBE "hdr-gain-map/", NULL, WP_ALWAYS},
    {GOOGLE "1.0/image/", NULL, WP_ALWAYS},
    {GOOGLE "1.0/depthmap/", NULL, WP_ALWAYS},
    {GOOGLE "1.0/container/", NULL, WP_ALWAYS},
    {GOOGLE "dd/", NULL, WP_ALWAYS},
    {GOOGLE "1.0/camera/",
     "MotionPhoto MotionPhotoVersion MotionPhotoPresentationTimestampUs MicroVideo "
     "MicroVideoVersion MicroVideoOffset MicroVideoPresentationTimestampUs",
     WP_ALWAYS},
    {ADOBE "tiff/1.0/", "NativeDigest YCbCrSubSampling", WP_ALWAYS},
    {ADOBE "exif/1.0/", "NativeDigest CompressedBitsPerPixel", WP_ALWAYS},

    {ADOBE "tiff/1.0/", "Orientation", WP_TURNED},
    {ADOBE "exif/1.0/", "SubjectArea SubjectLocation", WP_TURNED},
    {ADOBE "tiff/1.0/", "ImageWidth ImageLength XResolution YResolution", WP_TRANSPOSED},
    {ADOBE "exif/1.0/",
     "PixelXDimension PixelYDimension FocalPlaneXResolution FocalPlaneYResolution", WP_TRANSPOSED},

    {"http://purl.org/dc/elements/", "format", WP_RECODED},
    {ADOBE "photoshop/1.0/", "ColorMode", WP_RECODED},
    {ADOBE "exif/1.0/", "ComponentsConfiguration", WP_RECODED},
    {ADOBE "tiff/1.0/",
     "BitsPerSample Compression PhotometricInterpretation SamplesPerPixel PlanarConfiguration "
     "YCbCrPositioning",
     WP_RECODED},

    {ADOBE "photoshop/1.0/", "ICCProfile", WP_RECOLORED},
    {ADOBE "exif/1.0/", "ColorSpace", WP_RECOLORED},
    {ADOBE "tiff/1.0/", "TransferFunction WhitePoint PrimaryChromaticities", WP_RECOLORED},
};

/* Faces and the like, which someone has named. */
static const char *const regions[] = {"http://www.metadataworkinggroup.com/schemas/regions/",
                                      "http://ns.microsoft.com/photo/1.2/", NULL};

typedef struct {
    WpMetadata *metadata;
    unsigned changes;
    bool has_changed;
} Walk;

static bool lists(const char *names, const char *name)
{
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    return g_strv_contains((const char *const *)words, name);
}

static bool is_void(Walk *walk, const xmlNs *ns, const xmlChar *name)
{
    const char *space = ns && ns->href ? (const char *)ns->href : "";
    bool voided = walk->changes & WP_TURNED && g_strv_contains(regions, space);
    if (voided)
        wp_metadata_lose(walk->metadata, _("coordinates that turning it upright makes wrong"));
    for (size_t i = 0; !voided && i < G_N_ELEMENTS(fragile); i++)
        voided = fragile[i].voided_by & walk->changes &&
                 g_str_has_prefix(space, fragile[i].space) &&
                 (!fragile[i].names || lists(fragile[i].names, (const char *)name));
    walk->has_changed |= voided;
    return voided;
}

/* A property is an attribute or an element. */
/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
static void prune(Walk *walk, xmlNode *node)
{
    for (xmlAttr *each = node->properties, *next; each; each = next) {
        next = each->next;
        if (is_void(walk, each->ns, each->name))
            xmlRemoveProp(each);
    }
    for (xmlNode *each = xmlFirstElementChild(node), *next; each; each = next) {
        next = xmlNextElementSibling(each);
        if (is_void(walk, each->ns, each->name)) {
            xmlUnlinkNode(each);
            xmlFreeNode(each);
        } else {
            prune(walk, each);
        }
    }
}

static GBytes *write_packet(xmlDoc *document)
{
    xmlBuffer *buffer = xmlBufferCreate();
    for (xmlNode *each = document->children; each; each = each->next)
        xmlNodeDump(buffer, document, each, 0, 0);
    GBytes *packet = g_bytes_new(xmlBufferContent(buffer), xmlBufferLength(buffer));
    xmlBufferFree(buffer);
    return packet;
}

void wp_xmp_update(WpMetadata *metadata, unsigned changes)
{
    g_autoptr(GBytes) old = g_steal_pointer(&metadata->xmp);
    WpSpan text = wp_span_of(old);
    while (text.size > 0 && text.data[text.size - 1] != '>') /* padding */
        text.size--;
    if (text.size == 0)
        return;
    xmlDoc *document =
        xmlReadMemory((const char *)text.data, (int)MIN(text.size, INT_MAX), NULL, "UTF-8",
                      XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document) {
        wp_metadata_lose(metadata, _("its %s, which cannot be read"), "XMP");
        return;
    }
    Walk walk = {metadata, changes, false};
    prune(&walk, xmlDocGetRootElement(document));
    metadata->xmp = walk.has_changed ? write_packet(document) : g_bytes_ref(old);
    xmlFreeDoc(document);
}
