"""The MPI form of the potential energy, under a real mpirun on this machine's loopback."""

import os
import shutil
import subprocess

import pytest

from runner import assert_contract, built, parse
from threadlab import lessons

pytestmark = pytest.mark.xdist_group("homework/potential/mpi")
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@pytest.fixture(scope="module")
def lesson():
    if not shutil.which("mpirun"):
        pytest.skip("mpirun is not installed")
    return built(lessons.find("homework/potential/mpi"))


def on_ranks(lesson, ranks, *args):
    wrapper = ["mpirun", "-n", str(ranks), "--bind-to", "none"]
    return lesson.run([*args, "--threads", "2", "--json"], OPEN_MPI, wrapper, timeout=120)


def rows_on(lesson, ranks, *args):
    done = on_ranks(lesson, ranks, *args)
    result = parse(done)
    assert done.returncode == 0, done.stderr
    assert_contract(lesson, result)
    assert all(row["counts"]["ranks"] == ranks for row in result["rows"])
    return {row["name"]: row for row in result["rows"]}


def test_same_energy_for_any_number_of_ranks(lesson):
    runs = [rows_on(lesson, ranks, "--n", "12000", "--reps", "1") for ranks in (1, 2, 3, 7)]
    assert len({row["checks"][0]["value"] for rows in runs for row in rows.values()}) == 1
    assert runs[-1]["equal_rows"]["counts"]["imbalance"] > 1.7
    assert runs[-1]["equal_areas"]["counts"]["imbalance"] < 1.2


@pytest.mark.full
def test_more_ranks_than_tiles_on_a_file(lesson, tmp_path):
    (tmp_path / "points").write_text("0 0 0\n3 0 0\n0 4 0\n")
    for row in rows_on(lesson, 3, "--points", str(tmp_path / "points")).values():
        assert row["checks"][0]["value"] == pytest.approx(47 / 60, rel=1e-6)


@pytest.mark.full
def test_bad_file_stops_every_rank(lesson, tmp_path):
    (tmp_path / "points").write_text("0 0 0\n0 0 0\n")
    done = on_ranks(lesson, 3, "--points", str(tmp_path / "points"))
    assert done.returncode == 2
    assert done.stderr.count("lines 1 and 2") == 1


@pytest.mark.full
def test_slurm_script_runs_the_job(lesson, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "mpi").symlink_to(lesson.program)
    command = ["sh", lesson.directory / "mpi.slurm", "--n", "1001", "--reps", "1", "--json"]
    env = {**os.environ, **OPEN_MPI, "SLURM_CPUS_PER_TASK": "3"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    result = parse(done)
    assert (result["status"], result["threads"]) == ("ok", 3)
