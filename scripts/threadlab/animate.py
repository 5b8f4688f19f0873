"""Joins the frames that a lesson wrote with `--frames N --out NAME.png` into an animation."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image

FORMATS = {".gif": "GIF", ".webp": "WEBP", ".png": "PNG"}
MAX_PIXELS = 2 * 10**9  # over all frames, which Pillow holds in memory together


class Refusal(Exception):
    """Bad usage or bad input; the message names the cause."""


def find_frames(name: Path, count: int | None) -> list[Path]:
    """NAME-0000.png and its successors. Without libpng a lesson writes NAME-0000.ppm instead."""
    stem = re.sub(r"\.(png|ppm)$", "", name.name, flags=re.IGNORECASE)
    endings = [name.name[len(stem) :], ".png", ".ppm"]
    firsts = [name.parent / f"{stem}-0000{ending}" for ending in endings]
    found = [path for path in firsts if path.is_file()]
    if not found:
        raise Refusal(f"there is no {firsts[0]}: give the name that the lesson got as --out")
    first = max(found, key=lambda path: path.stat().st_mtime)
    ending = first.name[len(stem) + 5 :]
    frames: list[Path] = []
    while len(frames) != count:
        path = name.parent / f"{stem}-{len(frames):04}{ending}"
        if not path.is_file():
            if count or (name.parent / f"{stem}-{len(frames) + 1:04}{ending}").is_file():
                raise Refusal(f"{path} is missing")
            break
        if count is None and path.stat().st_mtime < first.stat().st_mtime - 2:
            print(
                f"Stopping at {path}, which is left from an earlier film. --frames overrides this.",
                file=sys.stderr,
            )
            break
        frames.append(path)
    return frames


def load(paths: list[Path], width: int) -> list[Image.Image]:
    pictures = []
    size = None
    for path in paths:
        try:
            with Image.open(path) as file:
                picture = file.convert("RGB")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise Refusal(f"cannot read {path}: {error}") from error
        size = size or picture.size
        if picture.size != size:
            raise Refusal(f"{path} is not the size of {paths[0]}")
        picture.thumbnail((width, picture.height), Image.Resampling.LANCZOS)
        if len(paths) * picture.width * picture.height > MAX_PIXELS:
            raise Refusal("the film is past the limit of 2e9 pixels: lower --width or --frames")
        pictures.append(picture)
    return pictures


def animate(name: Path, out: Path, fps: float, width: int, count: int | None) -> int:
    """Returns the number of frames. A file that is already at `out` survives any failure."""
    if out.suffix.lower() not in FORMATS:
        raise Refusal(f"{out}: an animation's name ends in .gif, .webp or .png")
    if not 0.1 <= fps <= 50 or width < 1 or (count is not None and count < 1):
        raise Refusal("--fps goes from 0.1 to 50, and --width and --frames from 1")
    first, *rest = load(find_frames(name, count), width)
    try:
        with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
            draft = Path(scratch, "draft")
            kind = FORMATS[out.suffix.lower()]
            delay = round(1000 / fps)
            first.save(draft, kind, save_all=True, append_images=rest, duration=delay, loop=0)
            os.replace(draft, out)
    except OSError as error:
        raise Refusal(f"cannot write {out}: {error.strerror or error}") from error
    return 1 + len(rest)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/animate", description=__doc__)
    parser.add_argument("name", type=Path, help="what the lesson got as --out, such as ink.png")
    parser.add_argument("out", type=Path, help="the animation: a .gif, .webp or .png file")
    parser.add_argument("--fps", type=float, default=25, help="frames a second (default 25)")
    parser.add_argument("--width", type=int, default=960, help="shrink to this (default 960)")
    parser.add_argument("--frames", type=int, help="take exactly so many (default all)")
    args = parser.parse_args()
    try:
        count = animate(args.name, args.out, args.fps, args.width, args.frames)
    except Refusal as refusal:
        print(f"error: {refusal}", file=sys.stderr)
        return 2
    print(f"{args.out}: {count} frames")
    return 0


if __name__ == "__main__":
    sys.exit(main())
