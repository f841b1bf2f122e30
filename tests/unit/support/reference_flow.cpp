#include "support/reference_flow.h"

#include <opencv2/video/tracking.hpp>

bool reference_flow(const uint8_t *from, const uint8_t *to, int width, int height, int stride, float *flow) {
    try {
        const cv::Mat first(height, width, CV_8U, const_cast<uint8_t *>(from), stride);
        const cv::Mat second(height, width, CV_8U, const_cast<uint8_t *>(to), stride);
        cv::Mat found;
        cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM)->calc(first.clone(), second.clone(), found);
        found.copyTo(cv::Mat(height, width, CV_32FC2, flow));
        return true;
    } catch (...) {
        return false;
    }
}
