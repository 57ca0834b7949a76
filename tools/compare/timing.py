"""Times programs in turns, and writes the results for a table."""

import time
from collections.abc import Callable, Sequence
from statistics import median

from programs import Ask, Json


def spread(values: list[float], unit: str = "") -> str:
    def show(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"

    return show(median(values)) + unit + (f" ({show(min(values))}–{show(max(values))})" if len(values) > 1 else "")


def in_turns(rounds: int, sides: Sequence[Callable[[], float]]) -> list[list[float]]:
    """Each side's measurements. The side that goes first changes with each round."""
    results: list[list[float]] = [[] for _ in sides]
    for first in range(rounds):
        for turn in range(first, first + len(sides)):
            time.sleep(0.25)  # The last side's OpenMP threads spin for 0.2 s.
            results[turn % len(sides)].append(sides[turn % len(sides)]())
    return results


def rate(ask: Ask, request: Json, amount: int) -> float:
    return amount / ask(request)["seconds"]


def ratios(numerators: list[float], denominators: list[float]) -> str:
    """Each is taken within a round."""
    return spread([a / b for a, b in zip(numerators, denominators)], "×")
