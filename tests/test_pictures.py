"""What the applications write: pictures, frames and trajectories, and the scripts that use them."""

import math
import os
import shlex
import struct
import subprocess

import pytest

from runner import built, parse
from threadlab import lessons

SMALL = {
    "fractal": "--width 24 --height 14 --limit 30 --zoom 2",
    "fluid": "--width 24 --height 14 --steps 6 --only flow,cpu_flow",
    "molecules": "--n 64 --size 24 --steps 6 --only cells,cpu_cells",
    "raytrace": "--width 24 --height 14 --triangles 200 --only bvh,cpu_bvh",
}
EACH = [pytest.param(name, marks=pytest.mark.xdist_group(f"cuda/{name}")) for name in SMALL]


def run(name, *args):
    words = [*shlex.split(SMALL[name]), "--reps", "1", "--json", *map(str, args)]
    return built(lessons.find(f"cuda/{name}")).run(words)


def script(name, *args):
    command = [lessons.ROOT / "scripts" / name, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True)


def read_ppm(path):
    magic, size, depth, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    assert (magic, depth, len(pixels)) == (b"P6", b"255", 3 * width * height)
    return width, height, pixels


@pytest.mark.parametrize("name", EACH)
def test_frames_are_numbered_and_differ(name, tmp_path):
    done = run(name, "--frames", 3, "--out", tmp_path / "my film.ppm")
    assert parse(done)["status"] == "ok"
    frames = sorted(tmp_path.iterdir())
    assert [path.name for path in frames] == [f"my film-000{k}.ppm" for k in range(3)]
    assert len({read_ppm(path) for path in frames}) == 3


@pytest.mark.parametrize("name", EACH)
def test_bad_path_is_refused_before_the_run(name, tmp_path):
    for path, cause in [("none/a.png", "No such file"), ("a.jpg", ".png or .ppm"), ("", "a file")]:
        done = run(name, "--out", tmp_path / path)
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.xdist_group("cuda/fractal")
def test_picture_has_the_set_the_right_way_up(tmp_path):
    """With the centre at -0.2 + 1.2i, only the bottom of the picture reaches into the set."""
    run("fractal", "--x", -0.2, "--y", 1.2, "--out", tmp_path / "a.ppm")
    width, _, pixels = read_ppm(tmp_path / "a.ppm")
    assert bytes(3) in pixels[-3 * width :] and bytes(3) not in pixels[: 3 * width]


@pytest.mark.xdist_group("cuda/fractal")
def test_png(tmp_path):
    done = run("fractal", "--out", tmp_path / "a.png")
    if "needs libpng" in done.stderr:
        assert read_ppm(tmp_path / "a.ppm")[:2] == (24, 14)
        pytest.skip("PNG needs libpng: apt install libpng-dev")
    data = (tmp_path / "a.png").read_bytes()
    assert (data[1:4], struct.unpack(">II", data[16:24])) == (b"PNG", (24, 14))


@pytest.mark.xdist_group("cuda/fractal")
@pytest.mark.parametrize("args", ["--vary power --power 3.5", "--vary c --set julia"])
def test_fractal_films(args, tmp_path):
    done = run("fractal", *args.split(), "--frames", 3, "--out", tmp_path / "a.ppm")
    assert parse(done)["status"] == "ok"
    assert len({read_ppm(path) for path in tmp_path.iterdir()}) == 3


@pytest.mark.xdist_group("cuda/fluid")
def test_fluid_times_the_writing(tmp_path):
    result = parse(run("fluid", "--only", "cpu_flow", "--out", tmp_path / "a.ppm"))
    assert set(result["rows"][0]["counts"]) == {"solving_seconds", "writing_seconds"}


@pytest.mark.xdist_group("cuda/molecules")
def test_trajectory_keeps_each_atom_on_its_line(tmp_path):
    run("molecules", "--n", 512, "--frames", 2, "--xyz", tmp_path / "salt.xyz")
    lines = (tmp_path / "salt.xyz").read_text().splitlines()
    assert len(lines) == 2 * 514 and lines[0] == lines[514] == "512"
    assert lines[1].startswith('Lattice="22.4061 0 0 0 22.4061 0 0 0 22.4061" Properties=')
    for i, (first, second) in enumerate(zip(lines[2:514], lines[516:], strict=True)):
        site = (i % 8, i // 8 % 8, i // 64)
        for kind, *place in (first.split(), second.split()):
            assert kind == ("Cl" if sum(site) % 2 else "Na")
            assert math.dist(map(float, place), [2.8008 * (k + 0.5) for k in site]) < 0.6


@pytest.mark.xdist_group("cuda/raytrace")
def test_model_is_drawn_the_same_wherever_it_lies(tmp_path):
    for name, (scale, shift) in {"near": (1, 0), "far": (4, 2**30)}.items():
        corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
        lines = ["v {} {} {}".format(*(scale * x + shift for x in p)) for p in corners]
        (tmp_path / "a.obj").write_text("\n".join([*lines, "f 2 3 4", "f 1 1 2"]))
        done = run("raytrace", "--obj", tmp_path / "a.obj", "--out", tmp_path / f"{name}.ppm")
        assert parse(done)["status"] == "ok" and parse(done)["rows"][0]["counts"]["triangles"] == 4
    assert read_ppm(tmp_path / "near.ppm") == read_ppm(tmp_path / "far.ppm")


@pytest.mark.full
def test_animate(tmp_path):
    for k in range(4):
        (tmp_path / f"ink-000{k}.ppm").write_bytes(b"P6\n4 2\n255\n" + bytes([60 * k]) * 24)
    os.utime(tmp_path / "ink-0003.ppm", (0, 0))
    name, film = tmp_path / "ink.png", tmp_path / "film.png"
    done = script("animate", name, film, "--width", 2)
    assert done.returncode == 0 and "earlier film" in done.stderr
    data = film.read_bytes()
    assert struct.unpack(">II", data[16:24]) == (2, 1)
    assert struct.unpack_from(">I", data, data.index(b"acTL") + 4) == (3,)

    (tmp_path / "ink-0001.ppm").write_text("damaged")
    done = script("animate", name, film)
    assert done.returncode == 2 and "ink-0001.ppm" in done.stderr and film.read_bytes() == data
    assert "there is no" in script("animate", tmp_path / "other.png", film).stderr


@pytest.mark.parametrize("name", SMALL)
def test_gallery_is_small(name):
    assert (lessons.ROOT / "docs/gallery" / f"{name}.png").stat().st_size <= 150_000


@pytest.mark.full
@pytest.mark.xdist_group("cuda/fractal")
def test_gallery_can_be_made_again(tmp_path):
    assert script("gallery", "fractal", "--out", tmp_path).returncode == 0
    assert 20_000 < (tmp_path / "fractal.png").stat().st_size <= 150_000
