"""The harness itself: it must fail what is wrong, and time what it says that it times."""

import json
import os
import random
import subprocess
from fractions import Fraction

import pytest

from runner import built
from threadlab import lessons

pytestmark = pytest.mark.xdist_group("harness")


def program(name, *variables):
    return built(lessons.find(f"tests/harness/{name}", *variables))


def probe(*args):
    done = program("probe").run([*args, "--json"])
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("case", ["nan", "infinite", "no_check"])
def test_a_row_that_proves_nothing_is_wrong(case):
    status, result = probe("--case", case)
    assert (status, result["status"], result["rows"][0]["status"]) == (1, "wrong", "wrong")
    assert all(check["value"] is None for check in result["rows"][0]["checks"])


def test_a_bug_row_tells_the_truth_and_fails_nothing():
    status, result = probe("--n", "3")
    assert (status, result["status"], result["rows"][0]["status"]) == (0, "ok", "wrong")
    assert "the bug is still there" in program("probe").run(["--n=2"]).stdout


def test_a_skip_is_no_pass():
    status, result = probe("--case", "skip")
    assert (status, result["status"], result["reason"]) == (77, "skipped", "It needs something.")


def test_unchecked_keeps_its_value():
    status, result = probe("--case", "unchecked")
    assert (status, result["status"]) == (0, "unchecked")
    assert result["rows"][0]["checks"][0]["value"] == 0.1


def test_integers_are_exact():
    status, result = probe("--case", "wide")
    assert status == 1
    assert [check["value"] for check in result["rows"][0]["checks"]] == [2**64 - 1, 2**63 - 1]


def test_the_clock_is_the_wall_clock_and_leaves_out_the_warm_up():
    status, result = probe("--case", "sleep", "--reps", "1")
    assert status == 0 and result["rows"][0]["seconds_min"] >= 0.2


def test_restarting_the_clock_drops_what_came_before():
    assert probe("--case", "restart")[1]["rows"][0]["seconds_max"] < 1000


def test_a_byte_count_past_31_bits():
    assert probe("--case", "memory", "--n", "2^28")[0] == 0


@pytest.mark.parametrize("n", ["2^45", "2^62"])
def test_a_failed_allocation_names_its_line(n):
    done = program("probe").run(["--case", "memory", "--n", n])
    assert done.returncode == 1 and "probe.c:" in done.stderr and "out of memory" in done.stderr


def test_text_stays_text():
    text = 'a "b" \\ %s\n\tré'
    assert probe("--text", text)[1]["options"] == {"case": "bug", "n": 2, "text": text}


@pytest.mark.parametrize(
    "args", [["--only", "other"], ["--only", ""], ["--case", "x"], ["--json=1"]]
)
def test_bad_usage(args):
    done = program("probe").run(["--json", *args])
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_counts_parse_exactly_or_not_at_all():
    rng = random.Random(1)
    refused = ["", "-1", "+1", "1.5", "1.000", "1,000", "1e", "2^", "1e-3", "0x10", "1 ", "2.0^3"]
    wanted = dict.fromkeys(refused, -1)
    for _ in range(3000):
        digits, power = rng.randrange(10 ** rng.randint(1, 20)), rng.randint(0, 70)
        decimal = f"{rng.randrange(100)}.{rng.randrange(1000)}e{power % 22}"
        for text, value in [
            (str(digits), digits),
            (f"{digits % 12}^{power}", (digits % 12) ** power),
            (decimal, Fraction(decimal)),
        ]:
            wanted[text] = int(value) if value == int(value) and value < 2**63 else -1
    command = [program("probe").program, "--case", "parse", "--json"]
    done = subprocess.run(command, input="\n".join(wanted) + "\n", capture_output=True, text=True)
    assert dict(zip(wanted, map(int, done.stdout.split()), strict=True)) == wanted


def test_a_kernel_is_timed_to_its_end_and_a_simulated_one_not_at_all():
    spin = program("spin")
    row = spin.result(["--reps", "1"])["rows"][0]
    assert row["status"] == "ok"
    assert row["seconds"] >= 0.045 if spin.kind == "gpu" else "seconds" not in row


def test_a_bad_launch_is_reported():
    done = program("spin").run(["--block", "2048"])
    assert done.returncode == 1 and "row spin" in done.stderr and "cudaErrorInvalid" in done.stderr


def test_code_for_another_gpu_names_arch():
    if program("spin").kind != "gpu":
        pytest.skip("this needs a real GPU")
    other = "sm_80" if os.environ.get("DEVICE_ARCH", "sm_9").startswith("sm_9") else "sm_90"
    done = program("spin", f"ARCH={other}").run([])
    assert done.returncode == 1 and "ARCH" in done.stderr
