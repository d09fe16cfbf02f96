#pragma once

// Marks a function that CUDA kernels call too.
#ifdef __CUDACC__
#define GPSCOPE_HOST_AND_DEVICE __host__ __device__ __forceinline__
#else
#define GPSCOPE_HOST_AND_DEVICE inline
#endif
