#include "server/request.h"

const char *throng_request_rest(const ThrongRequest *request) {
    return request->rest;
}

const char *throng_request_query(const ThrongRequest *request, const char *name) {
    return request->query ? g_hash_table_lookup(request->query, name) : NULL;
}

json_t *throng_request_json(ThrongRequest *request) {
    if (request->body)
        return request->body;
    const SoupMessageBody *body = soup_server_message_get_request_body(request->message);
    json_error_t fault;
    request->body = json_loadb(body->data ? body->data : "", (size_t)body->length, 0, &fault);
    if (!request->body)
        throng_reply_error(request, SOUP_STATUS_BAD_REQUEST, "the body is not JSON (%s)", fault.text);
    return request->body;
}

void throng_reply_bytes(ThrongRequest *request, const char *content_type, const void *bytes, size_t size) {
    soup_server_message_set_status(request->message, SOUP_STATUS_OK, NULL);
    soup_server_message_set_response(request->message, content_type, SOUP_MEMORY_COPY, bytes, size);
}

void throng_reply_document(ThrongRequest *request, const char *html, size_t size) {
    soup_message_headers_replace(soup_server_message_get_response_headers(request->message), "Content-Security-Policy",
                                 "sandbox allow-scripts allow-downloads allow-modals; frame-ancestors 'none'");
    throng_reply_bytes(request, "text/html; charset=utf-8", html, size);
}

void throng_reply_json(ThrongRequest *request, json_t *value) {
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    if (text)
        throng_reply_bytes(request, "application/json", text, strlen(text));
    else
        soup_server_message_set_status(request->message, SOUP_STATUS_INTERNAL_SERVER_ERROR, NULL);
}

void throng_reply_error(ThrongRequest *request, int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    throng_reply_json(request, json_pack("{so}", "error", throng_json_text(text)));
    soup_server_message_set_status(request->message, (guint)status, NULL);
}

static void refuse_if_over(SoupServerMessage *message, goffset size) {
    if (size <= THRONG_MAX_BODY_BYTES || soup_server_message_get_status(message))
        return;
    SoupMessageBody *body = soup_server_message_get_request_body(message);
    soup_message_body_set_accumulate(body, FALSE);
    soup_message_body_truncate(body);
    throng_reply_error(&(ThrongRequest){.message = message}, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE,
                       "the body is over the limit of %d MB", THRONG_MAX_BODY_BYTES >> 20);
}

static void take_chunk(SoupServerMessage *message, G_GNUC_UNUSED GBytes *chunk, G_GNUC_UNUSED void *user) {
    refuse_if_over(message, soup_server_message_get_request_body(message)->length);
}

void throng_limit_body(SoupServerMessage *message) {
    refuse_if_over(message, soup_message_headers_get_content_length(soup_server_message_get_request_headers(message)));
    g_signal_connect(message, "got-chunk", G_CALLBACK(take_chunk), NULL);
}
