"""What the simulator tells its user when it is not a GPU, and what it refuses to build."""

import os
import pty
import subprocess

import pytest

from sim.building import DEFAULT, SECOND, SIMCC, build, run
from sim.programs import HERE


@pytest.fixture(scope="module")
def says_so(tmp_path_factory):
    return build(HERE / "says_so.cu", tmp_path_factory.mktemp("says_so"), "--front-end=source")


def on_terminal(program, word, input_ends_at=b""):
    """What the program writes to a terminal on stderr. Its input ends once it has shown a text."""
    terminal, far_end = pty.openpty()
    environment = {**os.environ, "SIM_THREADS": "1"}
    pipe, shown = subprocess.PIPE, b""
    command = ["timeout", "60", program, word]
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=far_end, env=environment
    ) as child:
        os.close(far_end)
        try:
            while text := os.read(terminal, 4096):
                shown += text
                if input_ends_at in shown:
                    child.stdin.close()
        except OSError:  # how Linux says that the far end has closed
            pass
    os.close(terminal)
    return shown.decode()


def test_elapsed_time_is_said_to_be_the_cpus_once_and_only_on_a_terminal(says_so):
    shown = on_terminal(says_so, "measure")
    assert shown.count("this CPU's") == 1 and "scripts/profile" in shown
    assert run(says_so, "measure").stderr == ""


def test_a_long_launch_shows_its_progress_and_then_clears_it(says_so):
    shown = on_terminal(says_so, "lengthy", input_ends_at=b"to go")
    assert "lengthy is at block 3 of 5" in shown and shown.endswith("\r\033[K")


STEPS = """
#include <sim_counts.h>
#include <stdio.h>
#include <stdlib.h>

__managed__ int started, sink[32];

__global__ void work() {
    if (threadIdx.x == 0) started++;
    for (int i = 0; i < 100; i++) sink[threadIdx.x] += i;
}

void say_how_far() {
    printf("%d", started);
    fflush(stdout);
    _Exit(0);
}

int main(int, char **argv) {
    simAfterSteps(10000000, say_how_far);
    for (int i = 0; i < atoi(argv[1]); i++) work<<<atoi(argv[2]), 32>>>();
    cudaDeviceSynchronize();
}
"""


def test_a_launch_that_will_pass_the_limit_of_steps_is_stopped_early(tmp_path):
    (tmp_path / "steps.cu").write_text(STEPS)
    program = build(tmp_path / "steps.cu", tmp_path, "--front-end=source", "--count")

    def blocks_until_stopped(launches, blocks):
        done = run(program, str(launches), str(blocks))
        assert done.returncode == 0, done.stderr
        return int(done.stdout) if done.stdout else None

    at_limit = blocks_until_stopped(10000, 1)
    assert blocks_until_stopped(1, at_limit + 5) == pytest.approx(at_limit / 10, abs=2)
    assert blocks_until_stopped(1, at_limit - 5) is None


@pytest.mark.parametrize(
    ("word", "mean", "variance", "says"),
    [
        ("xorwow", 1 / 2, 1 / 12, None),
        ("twister", 1 / 2, 1 / 12, "Mersenne Twister"),
        ("sobol", 1 / 2, 1 / 12, "over 8 dimensions"),
        ("poisson", 7.5, 7.5, "Poisson"),
    ],
)
def test_random_numbers_that_are_not_nvidias_say_so(says_so, word, mean, variance, says):
    done = run(says_so, word)
    found = [float(number) for number in done.stdout.split()]
    # 5 standard errors for 40,000 draws. That of a variance is below variance * sqrt(2.2 / n).
    assert found[0] == pytest.approx(mean, abs=5 * (variance / 40000) ** 0.5)
    assert found[1] == pytest.approx(variance, rel=5 * (2.2 / 40000) ** 0.5)
    assert says in done.stderr if says else done.stderr == ""


def test_cublas_says_that_it_does_not_round_to_tf32(says_so):
    done = run(says_so, "tf32")
    assert done.returncode == 0 and "TF32" in done.stderr


def test_a_host_matrix_is_an_illegal_address_as_on_a_gpu(says_so):
    done = run(says_so, "host_matrix")
    assert done.returncode == 1 and "cublasSgemm, of 4 bytes, is not in device" in done.stderr


# Each array has 30,000 bytes, so a kernel may reach one and not two.
SHARED = """\
__shared__ char outside[30000];
__device__ int helper(int i) { __shared__ char own[30000]; return own[i]; }
__device__ int through(int i) { return helper(i) + helper(i + 1); }
__global__ void one_helper(int *p) { *p = through(*p) + helper(*p); }
__global__ void hides(int *p, char *outside) { __shared__ char a[30000]; *p = a[*outside]; }
__global__ void two(int *p) { __shared__ char a[30000];
    __shared__ char b[30000]; *p = a[*p] + b[*p]; }  // refused
__global__ void scopes(int *p) { if (*p) { __shared__ char a[30000]; *p = a[*p]; }
    else { __shared__ char b[30000]; *p = b[*p]; } }  // refused
__global__ void both_outside(int *p) { *p = outside[through(*p)]; }  // refused
__global__ void own_and_helpers(int *p) {
    __shared__ char a[30000]; *p = a[helper(*p)]; }  // refused
template <bool first> __global__ void either(int *p) {
    if constexpr (first) { __shared__ char a[30000]; *p = a[*p]; }
    else { __shared__ char b[30000]; *p = b[*p]; } }
template <int n> __global__ void sized(int *p) { __shared__ char a[n];
    __shared__ char b[n]; *p = a[*p] + b[*p]; }  // refused
void *kernels[] = {(void *)either<true>, (void *)either<false>, (void *)sized<30000>};
"""


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [(DEFAULT, []), pytest.param(SECOND, ["--check"], marks=pytest.mark.full)],
)
def test_too_much_static_shared_memory_is_refused_at_its_line(compiler, flags, tmp_path):
    (tmp_path / "a.cu").write_text(SHARED)
    done = run(SIMCC, "--front-end=source", *flags, "-c", "a.cu", cwd=tmp_path, CXX=compiler)
    errors = [line for line in done.stderr.splitlines() if " error: " in line]
    assert all("48 KB of static shared memory" in error for error in errors), done.stderr
    marked = [n for n, line in enumerate(SHARED.splitlines(), 1) if "refused" in line]
    assert sorted(int(error.split(":")[1]) for error in errors) == marked


def test_a_reference_that_the_rewriter_cannot_see_is_not_copied_in_silence(tmp_path):
    text = "template <class T> __global__ void k(T x) { x++; } void *p = (void *)k<int &>;"
    (tmp_path / "a.cu").write_text(text)
    done = run(SIMCC, "--front-end=source", "-c", "a.cu", cwd=tmp_path)
    assert done.returncode != 0 and "does not support a reference" in done.stderr
