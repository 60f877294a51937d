"""Solves the fight with icepool. Prints the first fighter's chance and the seconds taken."""

import time
from functools import cache

from icepool import Die, d  # type: ignore[import-untyped]

State = tuple[int, int]

BEATEN = 52
PENALTIES = [0] * 16 + [level for level in (3, 5, 10, 15, 20, 40) for _ in range(6)]
# A die that explodes this often is past any threshold and any fighter's health.
EXPLOSIONS = 6


@cache
def roll_and_keep(rolled: int, kept: int) -> Die[int]:
    return d(10).explode(depth=EXPLOSIONS).highest(rolled, kept)


@cache
def dealt(penalty: int, rolled: int, kept: int, damage: int) -> Die[int]:
    hits = roll_and_keep(rolled, kept) >= 25 + penalty
    return hits.if_else(roll_and_keep(damage, 2).clip(None, BEATEN), 0).simplify()


def first_strikes(first: int, second: int) -> Die[State] | State:
    if BEATEN in (first, second):
        return first, second
    wounds = dealt(PENALTIES[first], 8, 4, 6)
    return wounds.map(lambda more: (first, min(second + more, BEATEN)))


def second_strikes(first: int, second: int) -> Die[State] | State:
    if BEATEN in (first, second):
        return first, second
    wounds = dealt(PENALTIES[second], 7, 3, 7)
    return wounds.map(lambda more: (min(first + more, BEATEN), second))


def main() -> None:
    start = time.perf_counter()
    states: Die[State] = Die([(0, 0)])
    for _ in range(30):
        states = states.map(first_strikes, star=True).map(second_strikes, star=True)
    chance = float(states.marginals[1].probability(BEATEN))
    print(chance, time.perf_counter() - start)


if __name__ == "__main__":
    main()
