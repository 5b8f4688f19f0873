"""After `make compile_commands.json`, clangd finds no fault in a lesson, and finds a real one."""

import json
import re
import shutil
import subprocess

import pytest

from threadlab import compile_commands, lessons

pytestmark = [
    pytest.mark.full,
    pytest.mark.xdist_group("editor"),
    pytest.mark.skipif(not shutil.which("clangd"), reason="clangd is not installed"),
]

# What these use is in NVIDIA's headers and not in the simulator's, so clangd has stand-ins.
WITH_TENSOR_CORES = sorted(
    str(path.relative_to(lessons.ROOT))
    for folder in ("cuda/tensor_cores", "cuda/attention", "common/hopper")
    for path in (lessons.ROOT / folder).iterdir()
    if path.suffix in (".h", ".cu")
)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    entries = [e for name in ("openmp", "cuda") for e in compile_commands.entries_of(name)]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def complaints(path, database):
    command = ["clangd", f"--check={path}", "--check-lines=1", f"--compile-commands-dir={database}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "All checks completed" in done.stderr
    return re.findall(r"^E\[.*?\] (.*)", done.stderr, re.M)


@pytest.mark.parametrize(
    "name",
    [
        "cuda/first.cu",
        "cuda/vector_add.cu",
        "cuda/dynamic_parallelism.cu",
        "cuda/reduce/shuffles.h",
        "openmp/offload.c",
        "openmp/sort/radix.h",
        *WITH_TENSOR_CORES,
    ],
)
def test_a_lesson_is_clean(name, database):
    assert complaints(lessons.ROOT / name, database) == []


def test_a_students_own_file_is_read_as_cuda(database):
    mine = database / "mine.cu"
    mine.write_text(
        "int on_host() { return 1; }\n"
        "__global__ void kernel(int *x) { x[threadIdx.x] = on_host(); }\n"
        "int main() { kernel<<<1, 32>>>(nullptr); }\n"
    )
    (complaint,) = complaints(mine, database)
    assert "Line 2" in complaint and "'on_host'" in complaint, "a kernel may not call it"


def test_fragments_of_different_shapes_are_a_fault(database):
    mine = database / "fragments.cu"
    mine.write_text(
        "#include <mma.h>\n"
        "using namespace nvcuda::wmma;\n"
        "__global__ void kernel() {\n"
        "    fragment<matrix_a, 16, 16, 16, half, row_major> a;\n"
        "    fragment<matrix_b, 16, 16, 16, half, col_major> b;\n"
        "    fragment<accumulator, 16, 16, 16, float> square;\n"
        "    fragment<accumulator, 32, 8, 16, float> tall;\n"
        "    mma_sync(square, a, b, square);\n"
        "    mma_sync(tall, a, b, tall);\n"
        "}\n"
    )
    (complaint,) = complaints(mine, database)
    assert "Line 9" in complaint and "'mma_sync'" in complaint
