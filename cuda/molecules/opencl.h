// The tiled kernel again, in OpenCL, which runs on GPUs of every make and, through PoCL, on a CPU.
//
//     __global__ -> __kernel     __shared__ -> __local     __syncthreads() -> barrier(...)
//     block -> work-group        threadIdx.x -> get_local_id(0)
#pragma once
#include "physics.h"

#ifdef HAVE_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char TILES_TEXT[] = R"(
__kernel void forces_tiles(__global const float4 *atoms, __global float4 *forces, int n,
                           __local float4 *tile) {
    int i = get_global_id(0), lane = get_local_id(0), size = get_local_size(0);
    float4 me = atoms[i < n ? i : 0];
    float3 sum = 0;
    for (int first = 0; first < n; first += size) {
        int count = min(n - first, size);
        if (lane < count) tile[lane] = atoms[first + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < count; j++) {
            float3 d = me.xyz - tile[j].xyz;
            float r2 = dot(d, d), s = r2 > 0 ? rsqrt(r2) : 0;
            sum += pair_force(s, me.w * tile[j].w) * s * d;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) forces[i] = (float4)(sum, 0);
})";

#define CL_CHECK(call) cl_check(call, #call, __LINE__)

static void cl_check(cl_int error, const char *call, int line) {
    if (error != CL_SUCCESS) lab_fail("%s:%d: %s: OpenCL error %d", __FILE__, line, call, error);
}

// A GPU if any platform has one, or else whatever there is. NULL if there is nothing.
static cl_device_id find_opencl_device() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (clGetPlatformIDs(16, platforms, &count) != CL_SUCCESS) return NULL;
    cl_device_id device;
    for (cl_device_type type :
         {(cl_device_type)CL_DEVICE_TYPE_GPU, (cl_device_type)CL_DEVICE_TYPE_ALL})
        for (cl_uint i = 0; i < count && i < 16; i++)
            if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS) return device;
    return NULL;
}

// What nvcc does ahead of time happens here, while the program runs.
static cl_kernel compile_kernel(cl_context context, cl_device_id device) {
    const char *texts[] = {"typedef float real;\n", PAIR_FORCE_TEXT, TILES_TEXT};
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 3, texts, NULL, &error);
    CL_CHECK(error);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        lab_fail("the OpenCL kernel did not compile:\n%s", log);
    }
    cl_kernel kernel = clCreateKernel(program, "forces_tiles", &error);
    CL_CHECK(error);
    CL_CHECK(clReleaseProgram(program));
    return kernel;
}

// Fills `forces` under the current row's clock. Returns why it could not, or NULL.
static const char *forces_by_opencl(const Atom<float> *atoms, Force<float> *forces, int n) {
    cl_device_id device = find_opencl_device();
    if (!device) return "OpenCL has no device here: apt install pocl-opencl-icd";
    char name[256] = "";
    CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    lab_note("OpenCL ran on %.200s.", name);

    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CL_CHECK(error);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    CL_CHECK(error);
    size_t bytes = n * sizeof(cl_float4), group = BLOCK, all = lab_blocks(n, BLOCK) * group;
    cl_mem d_atoms = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, (void *)atoms, &error);
    CL_CHECK(error);
    cl_mem d_forces = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, forces, &error);
    CL_CHECK(error);

    cl_kernel kernel = compile_kernel(context, device);
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_atoms));
    CL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &d_forces));
    CL_CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));
    CL_CHECK(clSetKernelArg(kernel, 3, group * sizeof(cl_float4), NULL));
    while (lab_repeat_on_host()) {
        CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, &group, 0, NULL, NULL));
        CL_CHECK(clFinish(queue));
    }
    CL_CHECK(clEnqueueReadBuffer(queue, d_forces, CL_TRUE, 0, bytes, forces, 0, NULL, NULL));

    CL_CHECK(clReleaseKernel(kernel));
    CL_CHECK(clReleaseMemObject(d_atoms));
    CL_CHECK(clReleaseMemObject(d_forces));
    CL_CHECK(clReleaseCommandQueue(queue));
    CL_CHECK(clReleaseContext(context));
    return NULL;
}
#else
static const char *forces_by_opencl(const Atom<float> *, Force<float> *, int) {
    (void)PAIR_FORCE_TEXT;
    return "needs OpenCL: apt install ocl-icd-opencl-dev pocl-opencl-icd";
}
#endif
