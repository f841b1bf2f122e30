#include "cv/resize.h"

#include <opencv2/imgproc.hpp>

bool throng_cv_resize(const uint8_t *from, int width, int height, int stride, uint8_t *to, int to_width,
                      int to_height) {
    try {
        const cv::Mat source(height, width, CV_8U, const_cast<uint8_t *>(from), stride);
        cv::Mat scaled(to_height, to_width, CV_8U, to);
        cv::resize(source, scaled, scaled.size(), 0, 0, width > 2 * to_width ? cv::INTER_AREA : cv::INTER_LINEAR);
        return true;
    } catch (...) {
        return false;
    }
}
