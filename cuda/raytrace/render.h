// From a camera to a picture, on either processor.
#pragma once
#include "light.h"

#include <vector>

struct Camera {
    Vec eye, ahead, right, down;  // the last two are one pixel long, on a plane at distance 1
    int width, height, depth;
};

inline Camera look(Vec eye, Vec target, float plane_height, int width, int height, int depth) {
    Vec ahead = unit(target - eye), right = unit(cross(ahead, {0, 1, 0}));
    float pixel = plane_height / height;
    return {eye, ahead, pixel * right, pixel * cross(ahead, right), width, height, depth};
}

// A pixel is the mean of four rays. They lie on a turned grid, each in a row and a column of its
// own, so an upright or level edge gets four shades where a square grid would give two.
enum { SAMPLES = 4 };

BOTH Ray camera_ray(const Camera &c, int x, int y, int sample) {
    float across = (sample + 0.5f) / 4, down = ((0x2031 >> 4 * sample & 3) + 0.5f) / 4;
    return {c.eye, unit(c.ahead + (x + across - 0.5f * c.width) * c.right +
                        (y + down - 0.5f * c.height) * c.down)};
}

// A screen's brightness goes roughly as the square of the byte. The fourth byte marks a pixel done.
BOTH uchar4 to_pixel(Vec sum) {
    Vec light = lesser(1.f / SAMPLES * sum, {1, 1, 1});
    return make_uchar4(lrintf(255 * sqrtf(light.x)), lrintf(255 * sqrtf(light.y)),
                       lrintf(255 * sqrtf(light.z)), sum.x + sum.y + sum.z >= 0);
}

// One thread for each sample. A warp covers only 4 x 2 pixels, so its rays take much the same way
// through the tree. Threads outside the picture stay for the shuffles.
enum { TILE_WIDTH = 4, TILE_HEIGHT = 8, BLOCK = SAMPLES * TILE_WIDTH * TILE_HEIGHT };

template <typename Tree>
__global__ void __launch_bounds__(BLOCK) render(World<Tree> world, Camera camera, uchar4 *pixels) {
    int sample = threadIdx.x;
    int x = blockIdx.x * TILE_WIDTH + threadIdx.y, y = blockIdx.y * TILE_HEIGHT + threadIdx.z;
    bool inside = x < camera.width && y < camera.height;
    Vec sum = {0, 0, 0};
    if (inside) sum = trace(world, camera_ray(camera, x, y, sample), camera.depth);
    for (int other = 1; other < SAMPLES; other *= 2)
        sum = sum + Vec{__shfl_xor_sync(~0u, sum.x, other), __shfl_xor_sync(~0u, sum.y, other),
                        __shfl_xor_sync(~0u, sum.z, other)};
    if (inside && sample == 0) pixels[y * camera.width + x] = to_pixel(sum);
}

template <typename Tree>
static void render_on_gpu(const World<Tree> &world, const Camera &camera, uchar4 *d_pixels) {
    dim3 grid(lab_blocks(camera.width, TILE_WIDTH), lab_blocks(camera.height, TILE_HEIGHT));
    render<<<grid, dim3(SAMPLES, TILE_WIDTH, TILE_HEIGHT)>>>(world, camera, d_pixels);
}

// Sky is cheap and glass is dear, so threads take small pieces as they come free.
template <typename Tree>
static void render_on_cpu(const World<Tree> &world, const Camera &camera, uchar4 *pixels) {
#pragma omp parallel for collapse(2) schedule(dynamic, 128)
    for (int y = 0; y < camera.height; y++)
        for (int x = 0; x < camera.width; x++) {
            Vec sum = {0, 0, 0};
            for (int sample = 0; sample < SAMPLES; sample++)
                sum = sum + trace(world, camera_ray(camera, x, y, sample), camera.depth);
            pixels[y * camera.width + x] = to_pixel(sum);
        }
}
