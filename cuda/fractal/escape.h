// The mathematics, for the CPU and the GPU alike: follow z -> z^k + c until z escapes.
#pragma once

struct View {
    int width, height;
    double x, y, pixel;  // the picture's centre, and the side of one pixel
    bool julia;          // a Julia set has one c for all pixels; Mandelbrot's has one z, which is 0
    double cx, cy;
    double power, radius;  // k, and the circle beyond which z has escaped
    int limit;             // an orbit that lasts this many steps counts as inside the set
};

struct alignas(8) Escape {
    int steps;
    float modulus2;  // |z|^2 at the end: how far the last step overshot the circle
};

template <typename real> struct Orbit { real x, y, cx, cy; };

// A pixel stands for the point at its centre. Rows run downwards, and the imaginary axis upwards.
template <typename real>
__host__ __device__ inline Orbit<real> start_orbit(const View &view, int column, int row) {
    real x = view.x + (column + 0.5 - 0.5 * view.width) * view.pixel;
    real y = view.y - (row + 0.5 - 0.5 * view.height) * view.pixel;
    if (view.julia) return {x, y, (real)view.cx, (real)view.cy};
    return {0, 0, x, y};
}

// A whole k takes k - 1 complex products. Any other raises the length and multiplies the angle.
template <typename real> __host__ __device__ inline void raise_to(real k, real &x, real &y) {
    if (k == (int)k) {
        real a = x, b = y;
        for (int i = 1; i < (int)k; i++) {
            real next_x = x * a - y * b;
            y = x * b + y * a;
            x = next_x;
        }
    } else {
        real length = pow(x * x + y * y, k / 2), angle = k * atan2(y, x);
        x = length * cos(angle);
        y = length * sin(angle);
    }
}

template <typename real>
__host__ __device__ inline void square_and_add(real &x, real &y, real cx, real cy) {
    real next_x = (x * x + cx) - y * y;
    y = (x + x) * y + cy;
    x = next_x;
}

// The squared modulus is compared with the squared radius, which saves a root in every step.
template <typename real>
__host__ __device__ inline Escape escape(const View &view, int column, int row) {
    Orbit<real> z = start_orbit<real>(view, column, row);
    real k = view.power, radius2 = view.radius * view.radius;
    int steps = 0;
    if (k == 2) {
        for (; steps < view.limit && z.x * z.x + z.y * z.y <= radius2; steps++)
            square_and_add(z.x, z.y, z.cx, z.cy);
    } else {
        for (; steps < view.limit && z.x * z.x + z.y * z.y <= radius2; steps++) {
            raise_to(k, z.x, z.y);
            z.x += z.cx;
            z.y += z.cy;
        }
    }
    return {steps, (float)(z.x * z.x + z.y * z.y)};
}
