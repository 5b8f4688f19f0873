"""`make doctor`, with stand-in tools on the path for each kind of broken machine."""

import os
import subprocess
import sys

import pytest

from threadlab import lessons

# A toolkit whose compiler writes a "program" that prints what the CUDA probe would print there.
NVCC = """case "$*" in
--list-gpu-code) printf 'sm_100\\nsm_75\\nsm_90\\n' ;;
--version) echo 'Cuda compilation tools, release 13.0, V13.0.88' ;;
*) for last; do :; done; printf '#!/bin/sh\\necho {}\\n' >"$last"; chmod +x "$last" ;;
esac"""
FUSSY_NVCC = """case "$*" in *g++-12*) exit 0 ;; esac
echo '#error -- unsupported GNU version!' >&2; exit 1"""
APPLE_CLANG = """[ "$1" = --version ] && echo 'Apple clang version 17.0.0' && exit
echo "clang: error: unsupported option '-fopenmp'" >&2; exit 1"""


def smi(capability, cuda):
    return f'case "$*" in --query*) echo {capability} ;; *) echo "| CUDA Version: {cuda} |" ;; esac'


@pytest.fixture(scope="module")
def plain_path(tmp_path_factory):
    """The system's commands, without any of CUDA's, Slurm's or Homebrew's."""
    folder = tmp_path_factory.mktemp("bin")
    hidden = ("nvcc", "nvidia-smi", "srun", "brew", "g++-", "python3")
    for directory in ("/usr/bin", "/bin"):
        for name in os.listdir(directory):
            if not name.startswith(hidden) and not os.path.lexists(folder / name):
                (folder / name).symlink_to(f"{directory}/{name}")
    return folder


@pytest.fixture
def machine(tmp_path, plain_path):
    def run(tools, *command, root=lessons.ROOT):
        for name, script in tools.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        env = {"PATH": f"{tmp_path}:{plain_path}", "PYTHON": sys.executable, "CUDA_HOME": "/none"}
        env["HOME"] = os.environ.get("HOME", str(tmp_path))
        command = command or ("make", "doctor")
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


NO_DRIVER = {"nvcc": NVCC.format("0 13 0 cudaErrorInsufficientDriver")}
OLD_DRIVER = {
    "nvcc": NVCC.format("12 13 0 cudaErrorInsufficientDriver"),
    "nvidia-smi": smi(9.0, 12.4),
}
OLD_GPU = {"nvcc": NVCC.format("13 13 70 cudaErrorNoKernelImage"), "nvidia-smi": smi(7.0, 13.0)}
GOOD_GPU = {"nvcc": NVCC.format("13 13 90 works"), "nvidia-smi": smi(9.0, 13.0)}
WSL = {"uname": '[ "$1" = -r ] && echo 5.15.0-microsoft-standard-WSL2 || exec /bin/uname "$@"'}

MACHINES = {
    "no nvcc": ({}, "There is no nvcc", "make demo"),
    "Apple's clang": ({"cc": APPLE_CLANG}, "Apple's clang comes without", "brew install libomp"),
    "no driver": (NO_DRIVER, "There is no NVIDIA driver", "make demo"),
    "old driver": (OLD_DRIVER, "it runs CUDA 12, and nvcc is 13", "make demo"),
    "old GPU": (OLD_GPU, "(sm_70) is older than the toolkit, which starts at sm_75", "make demo"),
    "new compiler": (
        {"nvcc": FUSSY_NVCC, "g++-12": ""},
        "export NVCC_CCBIN=g++-12\n",
        "make demo BACKEND=cpu",
    ),
    "login node": ({**NO_DRIVER, "srun": ""}, "login node", "srun --gres=gpu:1 make demo"),
    "WSL": ({**NO_DRIVER, **WSL}, "driver in Windows, not in WSL", "make demo"),
    "a GPU": (GOOD_GPU, "CUDA and Thrust on the GPU", "make demo"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n == "no nvcc" else pytest.mark.full) for n in MACHINES]
)
def test_each_machine_is_told_apart(machine, name):
    tools, finding, next_command = MACHINES[name]
    output = machine(tools)
    assert finding in output
    assert output.endswith(f"Next: {next_command}\n")
    mistaken = ["Apple's", "older than", "rejects", "login node", "WSL", "on the GPU"]
    assert sum(words in output for words in mistaken) == (name not in ("no nvcc", "no driver"))


@pytest.mark.parametrize(
    ("tools", "arch"), [(NO_DRIVER, ""), (OLD_DRIVER, ""), (OLD_GPU, ""), (GOOD_GPU, "sm_90a\n")]
)
def test_make_picks_only_a_usable_gpu(machine, tools, arch):
    assert machine(tools, "sh", "scripts/probe", "arch") == arch


def test_crlf_scripts_are_named_and_the_fix_works(machine, tmp_path):
    root = tmp_path / "checkout"
    scripts = [f"scripts/{name}" for name in ("doctor", "probe", "simcc", "deps")]
    names = ["Makefile", "common/config.mk", "common/rules.mk", *scripts]
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes((lessons.ROOT / name).read_bytes().replace(b"\n", b"\r\n"))
    output = machine({}, root=root)
    assert "CRLF" in output
    machine({}, "sh", "-c", output.rpartition("Next: ")[2], root=root)
    assert all((root / name).read_bytes() == (lessons.ROOT / name).read_bytes() for name in names)
