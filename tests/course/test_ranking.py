"""The counts put a naive, a tiled and a tuned answer in order. ranking.py times them."""

import pytest

from course.classroom import own_machine
from course.ranking import ANSWERS, RANKS, VARIANTS, attempt_at, counted


@pytest.mark.full
@pytest.mark.parametrize("problem", VARIANTS)
def test_counts_and_marks_rank_the_three_answers(problem):
    results = [counted(attempt_at(own_machine(), problem, rank)) for rank in RANKS]
    (naive, tiled, tuned), shares = zip(*results, strict=True)
    assert naive["sectors"] > 4 * tiled["sectors"]
    assert tiled["sectors"] > tuned["sectors"]
    assert tiled["shared_wavefronts"] >= 2 * tuned["shared_wavefronts"]
    assert 0 < shares[0] < shares[1] < 2 / 3
    assert shares[2] == 1


@pytest.mark.full
def test_a_tile_with_bank_conflicts_loses_marks_but_still_beats_no_tile(monkeypatch):
    tiled = ANSWERS["stencil"]["tiled"]
    square = [["EACH = 8", "EACH = 1"], ["WIDE = 32", "WIDE = 16"], ["ROWS = 8", "ROWS = 16"]]
    monkeypatch.setitem(ANSWERS["stencil"], "square", {**tiled, "changes": square})
    (_, naive), (facts, share), (_, clean) = (
        counted(attempt_at(own_machine(), "stencil/cold-two-across", rank))
        for rank in ("naive", "square", "tiled")
    )
    assert facts["bank_conflicts"] > 0
    assert naive < share < clean
