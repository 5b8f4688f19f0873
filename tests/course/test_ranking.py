"""The counts put a naive, a tiled and a tuned answer in order. ranking.py times them."""

import pytest

from course.classroom import own_machine
from course.ranking import RANKS, VARIANTS, attempt_at, counted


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
