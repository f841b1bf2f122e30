#include "watch/webhook.h"

#include <libsoup/soup.h>

#include "watch/sources.h"

enum {
    TIMEOUT_S = 5,
    TOO_MANY_REQUESTS = 429,
};

struct ThrongWebhook {
    GUri *address; /* without the user and password */
    char *label, *authorization;
    SoupSession *session; /* made and used on the thread that posts */
};

ThrongWebhook *throng_webhook_new(const char *address, ThrongError *error) {
    g_autoptr(GUri) whole = g_uri_parse(address, SOUP_HTTP_URI_FLAGS, NULL);
    g_autofree char *label = whole ? throng_address_label(address) : NULL;
    if (!label || !(g_str_has_prefix(label, "http://") || g_str_has_prefix(label, "https://"))) {
        throng_misuse(error, "the webhook is no http:// or https:// address (it is not repeated here, as it may hold a "
                             "password)");
        return NULL;
    }
    ThrongWebhook *webhook = g_new(ThrongWebhook, 1);
    *webhook = (ThrongWebhook){soup_uri_copy(whole, SOUP_URI_USER, NULL, SOUP_URI_PASSWORD, NULL, SOUP_URI_NONE),
                               g_steal_pointer(&label), NULL, NULL};
    g_autofree char *login = g_uri_unescape_string(g_uri_get_userinfo(whole), NULL);
    if (login) {
        g_autofree char *encoded = g_base64_encode((const guchar *)login, strlen(login));
        webhook->authorization = g_strconcat("Basic ", encoded, NULL);
    }
    return webhook;
}

ThrongDelivery throng_webhook_post(ThrongWebhook *webhook, const char *json, ThrongError *error) {
    if (!webhook->session) {
        /* The default resolver reads the desktop's settings, and aborts on a server that has none. */
        g_autoptr(GProxyResolver) direct = g_simple_proxy_resolver_new(NULL, NULL);
        webhook->session = soup_session_new_with_options("timeout", TIMEOUT_S, "user-agent", "throng/" THRONG_VERSION,
                                                         "proxy-resolver", direct, NULL);
    }
    g_autoptr(SoupMessage) message = soup_message_new_from_uri("POST", webhook->address);
    g_autoptr(GBytes) body = g_bytes_new(json, strlen(json));
    soup_message_set_request_body_from_bytes(message, "application/json", body);
    soup_message_add_flags(message, SOUP_MESSAGE_NO_REDIRECT);
    SoupMessageHeaders *headers = soup_message_get_request_headers(message);
    soup_message_headers_replace(headers, "Connection", "close");
    if (webhook->authorization)
        soup_message_headers_replace(headers, "Authorization", webhook->authorization);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GInputStream) answer = soup_session_send(webhook->session, message, NULL, &failure);
    int status = (int)soup_message_get_status(message);
    if (!answer) {
        /* GIO's words name the host, which the label leaves out where it may be part of a password. */
        const char *reason = strrchr(failure->message, ':');
        throng_fail(error, "webhook %s: cannot be reached (%s); events wait for it", webhook->label,
                    reason ? reason + strspn(reason, ": ") : failure->message);
        return THRONG_TRY_AGAIN;
    }
    if (SOUP_STATUS_IS_SUCCESSFUL(status))
        return THRONG_DELIVERED;
    bool may_pass =
        SOUP_STATUS_IS_SERVER_ERROR(status) || status == SOUP_STATUS_REQUEST_TIMEOUT || status == TOO_MANY_REQUESTS;
    throng_fail(error, "webhook %s: answered with status %d; %s", webhook->label, status,
                may_pass ? "events wait for it" : "check its address, and that it takes JSON by POST");
    return may_pass ? THRONG_TRY_AGAIN : THRONG_UNDELIVERABLE;
}

void throng_webhook_free(ThrongWebhook *webhook) {
    if (!webhook)
        return;
    g_clear_object(&webhook->session);
    g_uri_unref(webhook->address);
    g_free(webhook->label);
    g_free(webhook->authorization);
    g_free(webhook);
}
