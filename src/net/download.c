#include "net/download.h"

#include <libsoup/soup.h>

enum {
    /* Of silence. A machine behind a firewall that drops its packets waits this long. */
    TIMEOUT_S = 15,
    CHUNK_BYTES = 1 << 16,
};

static const char *either_case(const char *name) {
    g_autofree char *upper = g_ascii_strup(name, -1);
    const char *value = g_getenv(name) ? g_getenv(name) : g_getenv(upper);
    return value && *value ? value : NULL;
}

/* The default resolver reads the desktop's settings, and aborts on a server that has none. */
static SoupSession *new_session(const char *address) {
    const char *proxy = either_case(g_str_has_prefix(address, "https:") ? "https_proxy" : "http_proxy");
    const char *direct = either_case("no_proxy");
    g_auto(GStrv) hosts = g_regex_split_simple("[, ]+", direct ? direct : "", 0, 0);
    g_autofree char *uri = proxy ? g_strconcat(strstr(proxy, "://") ? "" : "http://", proxy, NULL) : NULL;
    g_autoptr(GProxyResolver) resolver =
        g_simple_proxy_resolver_new(uri && g_uri_is_valid(uri, G_URI_FLAGS_NONE, NULL) ? uri : NULL, hosts);
    return soup_session_new_with_options("timeout", TIMEOUT_S, "user-agent", "throng/" THRONG_VERSION, "proxy-resolver",
                                         resolver, NULL);
}

static ThrongDownload fail(ThrongError *error, const char *reason) {
    throng_fail(error, "%s", reason);
    return THRONG_DOWNLOAD_FAILED;
}

static ThrongDownload receive(GInputStream *body, int64_t size, FILE *to, ThrongProgress progress, ThrongError *error) {
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    for (int64_t received = 0; received < size && !ferror(to);) {
        if (progress.report && !progress.report("fetching", (double)received / (double)size, progress.user))
            return THRONG_DOWNLOAD_ABANDONED;
        g_autoptr(GError) failure = NULL;
        gssize count = g_input_stream_read(body, chunk, MIN(CHUNK_BYTES, size - received), NULL, &failure);
        if (count <= 0)
            return fail(error, failure ? failure->message : "the transfer was cut short");
        fwrite(chunk, 1, count, to);
        received += count;
    }
    return THRONG_DOWNLOADED;
}

ThrongDownload throng_download(const char *address, int64_t size, FILE *to, ThrongProgress progress,
                               ThrongError *error) {
    g_autoptr(SoupMessage) message = soup_message_new("GET", address);
    if (!message)
        return fail(error, "that is not an address that begins with http:// or https://");
    soup_message_headers_replace(soup_message_get_request_headers(message), "Connection", "close");
    g_autoptr(SoupSession) session = new_session(address);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GInputStream) body = soup_session_send(session, message, NULL, &failure);
    if (!body)
        return fail(error, failure->message);
    g_autofree char *refusal = g_strdup_printf("it answered with status %d", soup_message_get_status(message));
    if (soup_message_get_status(message) != SOUP_STATUS_OK)
        return fail(error, refusal);
    return receive(body, size, to, progress, error);
}
