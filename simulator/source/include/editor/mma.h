// WMMA's declarations, for clangd alone. A build gets NVIDIA's header, through nvcc.
#ifndef SIM_EDITOR_MMA_H
#define SIM_EDITOR_MMA_H

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

// What a fragment holds, and what it is loaded from.
template <class T> struct stored { using type = T; };
template <> struct stored<precision::tf32> { using type = float; };
template <class T> using stored_as = typename stored<T>::type;

// The true number of elements depends on the GPU, and on all of the parameters.
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    static constexpr int num_elements = M * N / 32;
    stored_as<T> x[num_elements];
};
template <int M, int N, int K, class T> using sums = fragment<accumulator, M, N, K, T>;

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void fill_fragment(fragment<Use, M, N, K, T, Layout> &f, const stored_as<T> &value);

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &f, const stored_as<T> *from,
                                 unsigned pitch);

template <int M, int N, int K, class T>
__device__ void load_matrix_sync(sums<M, N, K, T> &f, const T *from, unsigned pitch,
                                 layout_t layout);

template <int M, int N, int K, class T>
__device__ void store_matrix_sync(T *to, const sums<M, N, K, T> &f, unsigned pitch,
                                  layout_t layout);

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__device__ void mma_sync(sums<M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                         const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                         const sums<M, N, K, C> &c, bool saturate = false);

__device__ float __float_to_tf32(float x);

}  // namespace nvcuda::wmma

#endif
