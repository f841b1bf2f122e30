#include "pipeline/model.h"

#include "pipeline/options.h"

/* People move too little in less time for another look to add anything. */
static const double MOST_PACKETS_A_S = 10.1;

double throng_step_s(double pictures_a_s) {
    return ceil(pictures_a_s / MOST_PACKETS_A_S) / pictures_a_s;
}

bool throng_model_has_network(const ThrongModel *model, const ThrongOptions *options) {
    return model->network && options->model &&
           throng_network_is(model->network, options->model, options->settings.model.person_class);
}

bool throng_frame_picture(const ThrongFrame *frame, const ThrongFootage *footage, ThrongPicture *picture,
                          ThrongError *error) {
    ThrongImagePlane *planes[] = {&picture->y, &picture->cb, &picture->cr};
    for (int i = 0; i < 3; i++) {
        int halving = i > 0;
        *planes[i] = (ThrongImagePlane){(uint8_t *)frame->planes[i], (footage->width + halving) >> halving,
                                        (footage->height + halving) >> halving, frame->strides[i]};
        if (!frame->planes[i] || abs(frame->strides[i]) < planes[i]->width)
            return throng_misuse(error, "%s: plane %d of frame %d is missing or has rows shorter than %d bytes",
                                 footage->name, i, frame->number, planes[i]->width);
    }
    return throng_frame_check(frame, footage, error);
}

bool throng_frame_check(const ThrongFrame *frame, const ThrongFootage *footage, ThrongError *error) {
    return (frame->number > 0 && frame->time_s >= 0 && isfinite(frame->time_s)) ||
           throng_misuse(error, "%s: frame %d at %g s: numbers start at 1 and times at 0", footage->name, frame->number,
                         frame->time_s);
}

void throng_model_free(ThrongModel *model) {
    if (!model)
        return;
    g_free((char *)model->footage.name);
    throng_background_clear(&model->background);
    throng_plane_clear(&model->region);
    throng_vacancy_clear(&model->vacancy);
    throng_network_free(model->network);
    throng_perceptron_free(model->perceptron);
    for (guint i = 0; i < model->looks->len; i++)
        throng_look_clear(&g_array_index(model->looks, ThrongSurveyedLook, i).look);
    g_array_unref(model->looks);
    throng_scene_free(model->scene);
    g_ptr_array_unref(model->warnings);
    g_free(model);
}
