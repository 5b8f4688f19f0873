// A scene made ready for one processor: its tree built, and its arrays copied there.
#pragma once
#include "scene.h"

template <typename Tree>
__global__ void find_hits(World<Tree> world, const Ray *rays, Hit *hits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) hits[i] = Tree::find(world.nodes, world.triangles, rays[i], i % 4 == 3);
}

template <typename Tree> struct Renderer {
    bool on_gpu;
    World<Tree> world;
    std::vector<void *> arrays;

    Renderer(const Scene &scene, bool on_gpu) : on_gpu(on_gpu) {
        std::vector<Triangle> triangles = scene.triangles;
        std::vector<typename Tree::Node> nodes = Tree::build(triangles);
        world = {place(nodes),           place(triangles), place(scene.surfaces),
                 place(scene.materials), scene.sun,        scene.daylight};
    }
    Renderer(const Renderer &) = delete;
    ~Renderer() {
        for (void *array : arrays) on_gpu ? CUDA_CHECK(cudaFree(array)) : free(array);
    }

    template <typename T> void copy(T *to, const T *from, size_t count, cudaMemcpyKind way) const {
        if (on_gpu)
            CUDA_CHECK(cudaMemcpy(to, from, count * sizeof(T), way));
        else
            memcpy(to, from, count * sizeof(T));
    }

    // A copy in the processor's memory, which lasts as long as the renderer.
    template <typename T> T *place(const std::vector<T> &items) {
        T *array = on_gpu ? NULL : LAB_ALLOC(T, items.size());
        if (on_gpu) CUDA_CHECK(cudaMalloc(&array, items.size() * sizeof(T)));
        copy(array, items.data(), items.size(), cudaMemcpyHostToDevice);
        arrays.push_back(array);
        return array;
    }

    template <typename T> void fetch(std::vector<T> &items, const T *array) const {
        if (on_gpu) CUDA_CHECK(cudaGetLastError());
        copy(items.data(), array, items.size(), cudaMemcpyDeviceToHost);
    }

    void draw(const Camera &camera, uchar4 *pixels) const {
        on_gpu ? render_on_gpu(world, camera, pixels) : render_on_cpu(world, camera, pixels);
    }

    std::vector<uchar4> picture(const Camera &camera) {
        std::vector<uchar4> pixels((size_t)camera.width * camera.height, make_uchar4(0, 0, 0, 0));
        uchar4 *placed = place(pixels);
        draw(camera, placed);
        fetch(pixels, placed);
        return pixels;
    }

    // Single rays, for the checks. Every fourth asks for any hit, as a shadow does.
    std::vector<Hit> probe(const std::vector<Ray> &rays) {
        int n = (int)rays.size();
        std::vector<Hit> hits(n, {NAN, NAN, NAN, -2, 0});
        const Ray *placed_rays = place(rays);
        Hit *placed = place(hits);
        if (on_gpu) {
            find_hits<<<lab_blocks(n, 32), 32>>>(world, placed_rays, placed, n);
        } else {
            for (int i = 0; i < n; i++)
                placed[i] = Tree::find(world.nodes, world.triangles, rays[i], i % 4 == 3);
        }
        fetch(hits, placed);
        return hits;
    }
};
