matmul_USES := ptx cublas openblas
tensor_cores_USES := ptx cublas
COUNTED += matmul
