"""A copy of the driver and the simulator that a sandbox may read, with what is built from them.

Each machine makes its own under the temporary folder, so a job needs nothing from the machine that
sent it. The folder's name is a hash of all that went into it. It never holds a solution.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from simulator.driver import cache, files

from .. import ROOT
from . import MachineFault
from .sandbox import remove

DAY = 86400


def support_files() -> list[Path]:
    """All that checking needs besides Python, relative to the top of the project."""
    paths = [
        ROOT / path for path in (*files.every_file(), "scripts/check-flags", "scripts/profile")
    ]
    paths += (ROOT / "ompcheck").rglob("*.[ch]")
    paths += [path for path in (ROOT / "homework/common").iterdir() if "handout" not in path.name]
    return sorted(path.relative_to(ROOT) for path in paths if path.is_file())


def _own_folder() -> Path:
    top = Path(tempfile.gettempdir()).resolve()
    if os.geteuid() == 0 and not all(p.stat().st_mode & stat.S_IXOTH for p in (top, *top.parents)):
        top = Path("/tmp")  # root runs code as other users, who must be able to get there
    folder = top / f"threadlab-{os.geteuid()}"
    folder.mkdir(mode=0o711, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o022:
        raise MachineFault(f"{folder} is not yours alone: remove it, or set TMPDIR")
    folder.chmod(0o711)
    return folder


class Kit:
    def __init__(self, env: Mapping[str, str], tools: Sequence[str]) -> None:
        """`tools` are the compilers' commands and dates: a change in them means a new kit."""
        contents = {path: (ROOT / path).read_bytes() for path in support_files()}
        # A kit lasts a day, as systems clear old files out of the temporary folder one by one.
        identity = [str(time.time() // DAY), *tools, *env.values(), *map(str, contents)]
        digest = hashlib.sha256(b"\0".join([*map(os.fsencode, identity), *contents.values()]))
        self.scratch = _own_folder()
        self.folder = self.scratch / f"kit-{digest.hexdigest()[:16]}"
        self.env = {**env, "SIM_CACHE": str(self.folder / "sim-cache")}
        self.folder.mkdir(exist_ok=True)
        self.once("files", lambda: self._fill(contents))

    def _fill(self, contents: Mapping[Path, bytes]) -> str:
        for other in self.scratch.iterdir():
            with contextlib.suppress(OSError):
                if other.stat().st_mtime < time.time() - 2 * DAY:
                    remove(other)
        for path, data in contents.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
        return ""

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with (self.folder / f"{name}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def once(self, name: str, make: Callable[[], str]) -> str:
        """What `make` returned, the first time that any process asked and it raised nothing."""
        done = self.folder / f"{name}.done"
        if not done.exists():
            with self.lock(name):
                if not done.exists():
                    done.with_suffix(".part").write_text(make(), encoding="utf-8")
                    subprocess.run(["chmod", "-R", "go=u-w", self.folder], capture_output=True)
                    done.with_suffix(".part").replace(done)
        return done.read_text(encoding="utf-8")

    def trusted(self, command: Sequence[str | Path], **env: str) -> str:
        """Runs a command on our own files, outside the sandbox."""
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                env={**os.environ, "SIM_CACHE": self.env["SIM_CACHE"], **env},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                umask=0o022,
            )
        except OSError as error:
            raise MachineFault(f"{command[0]} cannot be run: {error.strerror}") from error
        if done.returncode:
            raise MachineFault(f"{command[0]} cannot build the driver:\n{done.stderr[-1500:]}")
        return done.stdout

    @contextlib.contextmanager
    def earlier_objects(self) -> Iterator[None]:
        """Offers the kit's simcc what the project's own has compiled last, to save it the work.

        Each object is named after its sources, compiler and flags, so only a true match is taken.
        """
        offered = Path(self.env["SIM_CACHE"], "earlier")
        with contextlib.suppress(OSError):
            built = [path for place in cache.places() for path in Path(place).glob("*/runtime.a")]
            if built:
                newest = max(built, key=lambda path: path.stat().st_mtime).parent
                offered.mkdir(parents=True, exist_ok=True)
                for path in newest.glob("*-*"):
                    shutil.copy(path, offered)
        try:
            yield
        finally:
            shutil.rmtree(offered, ignore_errors=True)

    def adopt(self, source: Path, names: Sequence[str]) -> Path:
        """Copies headers from a place that the sandbox may be unable to reach."""
        for name in names:
            if (source / name).is_dir():
                shutil.copytree(source / name, self.folder / "include" / name, dirs_exist_ok=True)
        return self.folder / "include"
