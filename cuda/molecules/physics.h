// Atoms, the force between two of them, and the two halves of a step of time. The units are the
// usual reduced ones: an atom's diameter, the depth of its attraction and its mass are all 1.
#pragma once

// Four floats side by side are fetched in one load.
template <typename real> struct alignas(16) Atom { real x, y, z, charge; };
template <typename real> struct alignas(16) Motion { real x, y, z, mass; };
template <typename real> struct alignas(16) Force { real x, y, z, energy; };

// Compiles a function, and also keeps its text for OpenCL, which compiles at run time.
#define ALSO_AS_TEXT(name, ...)                                                                    \
    static const char name[] = #__VA_ARGS__;                                                       \
    template <typename real> __host__ __device__ inline __VA_ARGS__

// With s = 1 / r, two atoms have the energy 4 (s^12 - s^6) of Lennard-Jones, which repels closely
// and attracts further out, plus Coulomb's qq s. This is the force that parts them, -dE/dr.
ALSO_AS_TEXT(
    PAIR_FORCE_TEXT, real pair_force(real s, real qq) {
        real s2 = s * s, s6 = s2 * s2 * s2;
        return (48 * s6 - 24) * s6 * s + qq * s2;
    })

template <typename real> __host__ __device__ inline real pair_energy(real s, real qq) {
    real s6 = s * s * s * s * s * s;
    return (4 * s6 - 4) * s6 + qq * s;
}

template <typename real> __host__ __device__ inline real inverse_root(real x) {
#ifdef __CUDA_ARCH__
    return rsqrt(x);  // in float, one instruction
#else
    return 1 / sqrt(x);
#endif
}

// Adds one pair's force to (x, y, z). An atom meets itself at distance 0, where s = 0 adds nothing.
template <typename real>
__host__ __device__ inline void add_pair(real dx, real dy, real dz, real qq, real &x, real &y,
                                         real &z) {
    real r2 = dx * dx + dy * dy + dz * dz;
    real s = r2 > 0 ? inverse_root(r2) : 0, push = pair_force(s, qq) * s;
    x += push * dx, y += push * dy, z += push * dz;
}

template <typename real>
__host__ __device__ inline void add_pair(Atom<real> a, Atom<real> b, real &x, real &y, real &z) {
    add_pair(a.x - b.x, a.y - b.y, a.z - b.z, a.charge * b.charge, x, y, z);
}

// A force changes the velocity, and a velocity the position. An integrator is an order for the two.
template <typename real>
__host__ __device__ inline void kick(Motion<real> &motion, Force<real> force, real dt) {
    real scale = dt / motion.mass;
    motion.x += scale * force.x, motion.y += scale * force.y, motion.z += scale * force.z;
}

template <typename real>
__host__ __device__ inline void drift(Atom<real> &atom, Motion<real> motion, real dt) {
    atom.x += dt * motion.x, atom.y += dt * motion.y, atom.z += dt * motion.z;
}

enum { BLOCK = 128 };

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
