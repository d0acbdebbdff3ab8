"""Cases take turns, because a shared host's speed drifts."""

import statistics
from collections.abc import Iterable


def order(names: Iterable[str], turn: int) -> list[str]:
    """Every other turn runs backwards, so that a steady drift favours no case."""
    return list(names)[:: -1 if turn % 2 else 1]


def cells(times: dict[str, list[float]], unit: float) -> list[str]:
    """Gives the first case's median time, and then each other's ratio to it, paired by turn, with its range.

    The range is that of the quartiles, or of all the ratios if there are few.
    """
    base, *others = times.values()
    row = [f"{statistics.median(base) / unit:.2f}"]
    for case in others:
        ratios = sorted(time / untouched for time, untouched in zip(case, base))
        low, high = ratios[len(ratios) // 4], ratios[-1 - len(ratios) // 4]
        row.append(f"{statistics.median(ratios):.2f} ({low:.2f}-{high:.2f})")
    return row
