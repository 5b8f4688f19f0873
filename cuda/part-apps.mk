fractal_USES := openmp native png
fluid_USES := openmp native png
molecules_USES := openmp native png opencl
raytrace_USES := openmp native png
opengl_USES := egl png

# These let the host's compiler put comparisons and square roots in vector lanes. A loop that
# clang still cannot vectorise is no fault.
IN_LANES := -Xcompiler -fno-trapping-math -Xcompiler -fno-math-errno -Xcompiler -Wno-pass-failed
fractal_FLAGS := $(IN_LANES)
fluid_FLAGS := $(IN_LANES)
molecules_FLAGS := $(IN_LANES)
raytrace_FLAGS := $(IN_LANES)
