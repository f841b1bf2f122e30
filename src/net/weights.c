#include "net/weights.h"

#include <errno.h>
#include <fcntl.h>
#include <gnutls/crypto.h>
#include <math.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files/output.h"
#include "net/download.h"

enum {
    SHA256_BYTES = 32,
    LOCK_POLL_US = 100000,
};

const ThrongWeights throng_weights[THRONG_WEIGHTS_COUNT] = {
    {"detr-resnet-50.safetensors", "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
     "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81", "Apache-2.0", 166587896},
    {"dinov2-small.safetensors", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
     "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", "Apache-2.0", 88249960},
};

const char *throng_own_models_folder(void) {
    const char *folder = g_getenv("THRONG_MODELS");
    return folder && *folder ? folder : NULL;
}

char *throng_models_cache(void) {
    return g_build_filename(g_get_user_cache_dir(), "throng", "models", NULL);
}

char *throng_models_folder(void) {
    const char *own = throng_own_models_folder();
    return own ? g_strdup(own) : throng_models_cache();
}

char *throng_weights_address(const ThrongWeights *weights) {
    const char *mirror = g_getenv("HF_ENDPOINT");
    return g_build_path("/", mirror && *mirror ? mirror : "https://huggingface.co", weights->repository, "resolve",
                        weights->revision, "model.safetensors", NULL);
}

/* GnuTLS uses the CPU's instructions for this, and is several times quicker than GLib. */
static bool has_sum(const char *path, const char *sha256) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    uint8_t sum[SHA256_BYTES];
    if (!file ||
        gnutls_hash_fast(GNUTLS_DIG_SHA256, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), sum) < 0)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < SHA256_BYTES; i++)
        g_string_append_printf(text, "%02x", sum[i]);
    return g_str_equal(text->str, sha256);
}

static char *hidden_beside(const ThrongWeights *weights, const char *folder, const char *suffix) {
    return g_strdup_printf("%s/.%s.%s", folder, weights->file, suffix);
}

bool throng_weights_present(const ThrongWeights *weights, const char *folder) {
    g_autofree char *path = g_build_filename(folder, weights->file, NULL);
    struct stat status;
    if (stat(path, &status) || status.st_size != weights->size)
        return false;
    g_autofree char *record = hidden_beside(weights, folder, "checked");
    g_autofree char *state =
        g_strdup_printf("%s %jd.%09ld\n", weights->sha256, (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    g_autofree char *checked = NULL;
    if (g_file_get_contents(record, &checked, NULL, NULL) && g_str_equal(checked, state))
        return true;
    if (!has_sum(path, weights->sha256))
        return false;
    g_file_set_contents(record, state, -1, NULL); /* in a read-only folder, the sum is taken every time */
    return true;
}

static bool download(const ThrongWeights *weights, const char *folder, ThrongProgress progress, bool *abandoned,
                     ThrongError *error) {
    g_autofree char *path = g_build_filename(folder, weights->file, NULL);
    g_autoptr(ThrongOutput) output = throng_output_file(path, true, error);
    FILE *file = output ? throng_output_open(output, NULL, error) : NULL;
    if (!file)
        return false;
    g_autofree char *address = throng_weights_address(weights);
    ThrongError reason;
    ThrongDownload outcome = throng_download(address, weights->size, file, progress, &reason);
    *abandoned = outcome == THRONG_DOWNLOAD_ABANDONED;
    if (!throng_output_close(output, NULL, file, error) || *abandoned)
        return false;
    g_autofree char *unfinished = throng_output_path(output, NULL);
    if (outcome == THRONG_DOWNLOADED && has_sum(unfinished, weights->sha256))
        return throng_output_commit(output, error);
    return throng_fail(error,
                       "the weights of %s cannot be fetched (%.200s); run `throng models --fetch` where there is a "
                       "connection, and copy its folder to %s",
                       weights->repository,
                       outcome == THRONG_DOWNLOADED ? "what arrived has the wrong SHA-256" : reason.message, folder);
}

/* The lock only saves fetching twice. Where files cannot be locked, each process renames its own whole copy. */
bool throng_weights_fetch(const ThrongWeights *weights, const char *folder, ThrongProgress progress, bool *abandoned,
                          ThrongError *error) {
    *abandoned = false;
    if (throng_weights_present(weights, folder))
        return true;
    g_autofree char *lock_path = hidden_beside(weights, folder, "lock");
    int lock = g_mkdir_with_parents(folder, 0777) ? -1 : open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return throng_fail(error,
                           "%s: the weights of %s cannot be kept there (%s); set THRONG_MODELS to a folder that you "
                           "can write, and run `throng models --fetch`",
                           folder, weights->repository, g_strerror(errno));
    while (!*abandoned && flock(lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
        *abandoned = progress.report && !progress.report("fetching", NAN, progress.user);
        g_usleep(LOCK_POLL_US);
    }
    bool fetched = !*abandoned &&
                   (throng_weights_present(weights, folder) || download(weights, folder, progress, abandoned, error));
    close(lock);
    return *abandoned ? throng_fail(error, "interrupted; nothing was written") : fetched;
}

bool throng_weights_copy(const ThrongWeights *weights, const char *from, const char *folder, ThrongError *error) {
    if (throng_weights_present(weights, folder))
        return true;
    g_autofree char *source = g_build_filename(from, weights->file, NULL);
    g_autofree char *path = g_build_filename(folder, weights->file, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(source, FALSE, &failure);
    if (!file)
        return throng_fail(error, "%s", failure->message);
    g_autoptr(ThrongOutput) output = throng_output_file(path, true, error);
    return output &&
           throng_output_bytes(output, NULL, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), error) &&
           throng_output_commit(output, error);
}
