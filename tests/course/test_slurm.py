"""--launcher against a real Slurm of one node, in a network namespace of its own."""

import os
import shutil
import subprocess

import pytest

from course.classroom import COURSE, read_csv, solution_of, write_tree

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={top}/munge.sock
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
StateSaveLocation={top}/state
SlurmdSpoolDir={top}/spool
SlurmctldPidFile={top}/controller.pid
SlurmdPidFile={top}/node.pid
JobCompType=jobcomp/filetxt
JobCompLoc={top}/jobs.txt
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=all Nodes=ALL Default=YES
"""
# The daemons end with the namespace of processes.
CLUSTER = """set -e
ip link set lo up; ip addr add 127.0.0.2/8 dev lo; hostname localhost
mkdir state spool; mungekey -c -k "$PWD/munge.key"
munged -F -f --key-file="$PWD/munge.key" --socket="$PWD/munge.sock" --pid-file="$PWD/munge.pid" \
    --seed-file="$PWD/munge.seed" 2>munge.log &
until [ -S munge.sock ]; do sleep 0.1; done
slurmctld -D -c >controller.log 2>&1 &
slurmd -D >node.log 2>&1 &
until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep 0.2; done
"$@"
until [ "$(wc -l <jobs.txt)" -ge 2 ]; do sleep 0.1; done
"""
UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]


@pytest.mark.full
def test_jobs_go_through_srun(folder, tmp_path):
    if not all(map(shutil.which, ["slurmctld", "slurmd", "munged", "ip", "unshare"])):
        pytest.skip("Slurm is not installed: apt install slurm-wlm munge iproute2")
    if os.geteuid() or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("a private Slurm needs root, and namespaces")
    top = tmp_path / "slurm"
    settings = {"slurm.conf": CONFIGURATION.format(top=top), "gres.conf": "Name=gpu File=/dev/null"}
    write_tree(top, settings)
    files = {"sa/total.c": solution_of(folder, "sa")["total.c"], "sb/total.c": "broken"}
    words = ["grade", folder, "total", write_tree(tmp_path / "in", files)]
    command = [*UNSHARE, "sh", "-c", CLUSTER, "sh", *COURSE, *words]
    env = {**os.environ, "SLURM_CONF": str(top / "slurm.conf")}
    launcher = ["--launcher", "srun --gres=gpu:1"]
    subprocess.run([*command, *launcher], cwd=top, env=env, check=True, timeout=180)

    assert [row["score"] for row in read_csv(folder / "total/grades.csv")] == ["10", "0", "", ""]
    assert (top / "jobs.txt").read_text().count("JobState=COMPLETED") == 2
