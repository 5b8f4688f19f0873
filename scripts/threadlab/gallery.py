"""Makes the pictures in docs/gallery again. Without a GPU, the lessons' OpenMP rows draw them."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from threadlab import lessons

SIZE = (640, 360)
MAX_BYTES = 150_000


@dataclass(frozen=True)
class Shot:
    """Drawn larger than SIZE, so that shrinking smooths the edges."""

    gpu_row: str
    cpu_row: str
    args: str


SHOTS = {
    "fractal": Shot(
        "gpu_double",
        "simd_threads_double",
        "--width 1920 --height 1080 --set julia --zoom 1.35 --limit 1500",
    ),
    "fluid": Shot("flow", "cpu_flow", "--width 960 --height 540 --source radial --steps 520"),
    "molecules": Shot(
        "cells",
        "cpu_cells",
        "--n 5832 --density 0.09 --heat edge --temperature 20 --charge 3 --steps 330 --size 1920",
    ),
    "raytrace": Shot("bvh", "cpu_bvh", "--width 1280 --height 720 --triangles 280000"),
}


def shrink(source: Path, target: Path) -> None:
    """Keeps full colour if that fits in MAX_BYTES, and otherwise the largest palette that does."""
    with Image.open(source) as large:
        picture = ImageOps.fit(large, SIZE, Image.Resampling.LANCZOS)
    picture.save(target, optimize=True)
    for colours in range(256, 0, -32):
        if target.stat().st_size <= MAX_BYTES:
            break
        palette = picture.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1)
        picture.quantize(palette=palette).save(target, optimize=True)


def draw(name: str, folder: Path) -> None:
    lesson, shot = lessons.find(f"cuda/{name}"), SHOTS[name]
    lesson.build()
    row = shot.gpu_row if lesson.kind == "gpu" else shot.cpu_row
    with tempfile.TemporaryDirectory() as scratch:
        large = Path(scratch, "large.ppm")
        args = [*shlex.split(shot.args), "--only", row, "--reps", "1", "--out", str(large)]
        subprocess.run([lesson.program, *args], stdout=subprocess.PIPE, text=True, check=True)
        folder.mkdir(parents=True, exist_ok=True)
        shrink(large, folder / f"{name}.png")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/gallery", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(SHOTS)} (default all)")
    parser.add_argument("--out", type=Path, default=lessons.ROOT / "docs/gallery", help="a folder")
    args = parser.parse_args()
    for name in set(args.names) - set(SHOTS):
        parser.error(f"there is no picture called '{name}'")
    for name in args.names or SHOTS:
        print(f"  draw {args.out / name}.png", flush=True)
        try:
            draw(name, args.out)
        except subprocess.CalledProcessError as error:
            print(f"{error.stdout}error: cuda/{name} failed", file=sys.stderr)
            return 1
        except (lessons.BuildError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
