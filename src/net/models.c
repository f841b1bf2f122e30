#include "throng/models.h"

#include "net/weights.h"

bool throng_models_describe(int index, ThrongWeightsInfo *info) {
    if (index < 0 || index >= THRONG_WEIGHTS_COUNT)
        return false;
    const ThrongWeights *weights = &throng_weights[index];
    g_autofree char *folder = throng_models_folder(), *address = throng_weights_address(weights);
    g_autofree char *path = g_build_filename(folder, weights->file, NULL);
    *info = (ThrongWeightsInfo){.name = weights->repository,
                                .licence = weights->licence,
                                .size = weights->size,
                                .is_present = throng_weights_present(weights, folder)};
    g_strlcpy(info->path, path, sizeof info->path);
    g_strlcpy(info->address, address, sizeof info->address);
    return true;
}

bool throng_models_fetch(ThrongProgress progress, ThrongError *error) {
    g_autofree char *folder = throng_models_folder();
    bool abandoned = false;
    for (int i = 0; i < THRONG_WEIGHTS_COUNT; i++)
        if (!throng_weights_fetch(&throng_weights[i], folder, progress, &abandoned, error))
            return false;
    return true;
}
