#include "cv/edges.h"

#include <cstdlib>
#include <cstring>

#include <opencv2/imgproc.hpp>

ThrongPictureEdge *throng_cv_edges(const uint8_t *pixels, int width, int height, int stride, int *count) {
    *count = 0;
    try {
        cv::Mat found;
        cv::createLineSegmentDetector()->detect(cv::Mat(height, width, CV_8U, const_cast<uint8_t *>(pixels), stride),
                                                found);
        const size_t size = found.total() * sizeof(ThrongPictureEdge);
        void *edges = size ? std::malloc(size) : nullptr;
        *count = edges ? static_cast<int>(found.total()) : 0;
        return static_cast<ThrongPictureEdge *>(edges ? std::memcpy(edges, found.data, size) : nullptr);
    } catch (...) {
        return nullptr;
    }
}
