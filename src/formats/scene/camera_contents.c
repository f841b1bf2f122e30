#include "formats/scene/camera_contents.h"

void throng_camera_compose(ThrongCamera *camera, const double rotation[9], const double translation_m[3]) {
    const ThrongLens *lens = &camera->lens;
    for (int column = 0; column < 4; column++) {
        double seen[3];
        for (int row = 0; row < 3; row++)
            seen[row] = column < 3 ? rotation[3 * row + column] : translation_m[row];
        camera->projection[0][column] = lens->focal.x * seen[0] + lens->centre.x * seen[2];
        camera->projection[1][column] = lens->focal.y * seen[1] + lens->centre.y * seen[2];
        camera->projection[2][column] = seen[2];
    }
    camera->knows_height = true;
}
