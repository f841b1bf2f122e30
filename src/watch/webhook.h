/* Posting JSON to an address of the user's, which may hold a password or a token anywhere and is never repeated. */
#pragma once

#include "watch/outbox.h"

typedef struct ThrongWebhook ThrongWebhook;

ThrongWebhook *throng_webhook_new(const char *address, ThrongError *error);
/* Waits for the answer, for a few seconds at most. */
ThrongDelivery throng_webhook_post(ThrongWebhook *webhook, const char *json, ThrongError *error);
void throng_webhook_free(ThrongWebhook *webhook);
