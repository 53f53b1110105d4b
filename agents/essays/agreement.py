"""How closely two sets of marks agree."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel


class Agreement(BaseModel):
    """Of Meno with a teacher, each essay scored without sight of her mark for it."""

    essays: int
    kappa: float
    # Nine times in ten, the kappa of another such set of essays falls in this range.
    kappa_range: tuple[float, float]
    exact: float
    # In points of the scale.
    typical_gap: float


def quadratic_kappa(first: ArrayLike, second: ArrayLike) -> float:
    """Cohen's kappa with quadratic weights, which for marks on an even scale has a closed form."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    by_chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(1 - np.mean((a - b) ** 2) / by_chance) if by_chance else 1.0


def agreement(marks: ArrayLike, scores: ArrayLike) -> Agreement:
    hers, ours = np.asarray(marks, float), np.asarray(scores, float)
    draws = np.random.default_rng(0).integers(len(hers), size=(200, len(hers)))
    low, high = np.quantile([quadratic_kappa(hers[at], ours[at]) for at in draws], [0.05, 0.95])
    return Agreement(
        essays=len(hers),
        kappa=quadratic_kappa(hers, ours),
        kappa_range=(low, high),
        exact=float(np.isclose(hers, ours).mean()),
        typical_gap=float(np.abs(hers - ours).mean()),
    )
