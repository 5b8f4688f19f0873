// Device code and variables that another file uses.
__constant__ int intercept;

__device__ int line(int x) { return SLOPE * x + intercept; }
