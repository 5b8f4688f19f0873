"""Times that are set by one long thread, a slow path, or a wait."""

import json
from pathlib import Path

import pytest

from ptx.with_nvcc import why_not
from sim.building import SIMCC, run

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("rare_cases")]

SOURCE = Path(__file__).with_name("rare_cases.cu")
H100 = json.loads((SIMCC.parents[1] / "simulator/profile/gpus/h100.json").read_text())
BLOCKS, LONG = 4096, 50000


def profile_with(workers, folder):
    if why_not():
        pytest.skip(f"a time needs nvcc: {why_not()}")
    words = [SOURCE, "--gpu", "h100", "--no-measure", "--json", folder / "profile.json"]
    assert run(SIMCC.with_name("profile"), *words, SIM_THREADS=str(workers)).returncode == 0
    return {k["name"]: k for k in json.loads((folder / "profile.json").read_text())["kernels"]}


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return profile_with(3, tmp_path_factory.mktemp("rare"))


def cycles(kernel):
    return kernel["predicted_seconds"] * H100["clock_hz"]


@pytest.mark.parametrize(
    ("name", "operation"),
    [("one_long_thread", "fp32"), ("one_long_warp", "shuffle"), ("one_long_block", "barrier")],
)
def test_one_long_loop_outside_the_sample_sets_the_time(kernels, name, operation):
    least = H100["latency"][operation]
    assert least < cycles(kernels[name]) / LONG < least + 50  # with the loop's test and branch
    assert kernels[name]["bound"] == "latency" and "longest block" in kernels[name]["advice"]


def test_the_long_loop_gets_the_blame(kernels):
    costliest = kernels["one_long_thread"]["lines"][0]
    assert "the long loop" in SOURCE.read_text().splitlines()[costliest["line"] - 1]
    assert costliest["share"] > 0.9


def test_dividing_zero_takes_the_slow_path(kernels):
    assert cycles(kernels["divide_zeros"]) > 2 * cycles(kernels["divide_ones"])
    assert "zeros" in kernels["divide_zeros"]["advice"]
    assert "zeros" not in kernels["divide_ones"]["advice"]


def test_a_loop_that_ends_on_its_data_is_not_taken_for_unrolled(kernels):
    state, money, steps = 0, 1, 0
    while -100 < money < 100:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        money, steps = money + (1 if state >> 63 else -1), steps + 1
    # A step has 3 products, and at least 7 additions, comparisons and branches.
    assert 10 < kernels["random_walk"]["instructions"] / steps < 20


def test_blocks_that_wait_for_each_other_take_turns(kernels):
    in_turn = BLOCKS * H100["latency"]["flag"]
    assert in_turn < cycles(kernels["relay"]) < 1.5 * in_turn
    assert "flag of the one before" in kernels["relay"]["advice"]
    assert cycles(kernels["no_relay"]) < in_turn / 10


def test_a_store_that_overtakes_a_local_load_stalls_l1(kernels):
    assert kernels["ring_swaps"]["bound"] == "l1" != kernels["ring_adds"]["bound"]


def test_the_times_do_not_depend_on_the_number_of_cores(kernels, tmp_path):
    alone = profile_with(1, tmp_path)
    assert {name: cycles(k) for name, k in alone.items()} == {
        name: cycles(k) for name, k in kernels.items()
    }
