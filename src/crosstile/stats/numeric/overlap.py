"""Which rows of a logistic regression can be predicted perfectly (Albert and Anderson, 1984)."""

import numpy as np

from crosstile.arrays import Array

_ROWS_AT_A_TIME = 300
_SLACK = 1e-8
_MARGIN = 1e-7


def separated_rows(design: Array, share: Array) -> Array:
    """The rows whose fitted probability tends to 0 or 1. `share` is each row's share of successes.

    They are those that some direction of the coefficients moves towards their outcome, while it moves no
    row away from its own.

    >>> separated_rows(np.array([[1.0, 0], [1, 0], [1, 1]]), np.array([0, 1, 1])).tolist()
    [False, False, True]
    """
    scaled = _scaled(design)
    successes, failures = np.flatnonzero(share > 0), np.flatnonzero(share < 1)
    owners, moves = np.r_[successes, failures], np.vstack([scaled[successes], -scaled[failures]])
    separated = np.zeros(len(design), bool)
    # A row once found binds no later direction, as any amount of the earlier one can be added.
    while len(moves) and (found := _best_moves(moves) > _MARGIN).any():
        separated[owners[found]] = True
        owners, moves = owners[~found], moves[~found]
    return separated


def _scaled(design: Array) -> Array:
    """The same problem with numbers near one, so that one tolerance serves any units."""
    constant = (np.ptp(design, axis=0) == 0) & (design[0] != 0)
    scaled = design - np.where(constant, 0, np.median(design, axis=0)) * constant.any()
    for column in scaled.T:
        if column.any():
            column /= np.median(np.abs(column[column != 0]))
    return np.asarray(scaled / np.maximum(np.linalg.norm(scaled, axis=1), 1e-300)[:, None])


def _best_moves(moves: Array) -> Array:
    """Each row's move in the direction that moves them most in all, and none backwards.

    Few rows bind, so the linear programme starts with a few and takes in those that it gets wrong.
    """
    from scipy.optimize import linprog  # Slow to import, and rarely needed.

    batch, goal = max(_ROWS_AT_A_TIME, 3 * moves.shape[1]), -moves.sum(axis=0)
    random, taken = np.random.default_rng(0), np.zeros(len(moves), bool)
    wrong = np.arange(len(moves))
    while len(wrong):
        taken[random.choice(wrong, min(batch, len(wrong)), replace=False)] = True
        solution = linprog(
            goal,
            A_ub=-moves[taken],
            b_ub=np.zeros(taken.sum()),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": _SLACK / 10, "time_limit": 60},
        )
        if not solution.success:
            raise ValueError(f"The search for separation failed: {solution.message} Try fewer terms.")
        moved: Array = moves @ solution.x
        wrong = np.flatnonzero((moved < -_SLACK) & ~taken)
    return moved
