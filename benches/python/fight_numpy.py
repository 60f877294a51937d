"""Samples the fight with numpy. Prints the first fighter's chance and the seconds a trial."""

import time

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int16]

MAX_WOUNDS = 51
BATCH = 50_000
BATCHES = 10
PENALTIES = np.repeat(np.array([0, 3, 5, 10, 15, 20, 40], np.int16), [16] + [6] * 6)


def roll_and_keep(
    random: np.random.Generator, trials: int, rolled: int, kept: int
) -> Ints:
    dice = random.integers(1, 11, trials * rolled, np.int16)
    exploding = np.flatnonzero(dice == 10)
    while exploding.size:
        faces = random.integers(1, 11, exploding.size, np.int16)
        dice[exploding] += faces
        exploding = exploding[faces == 10]
    highest = np.sort(dice.reshape(trials, rolled))[:, rolled - kept :]
    totals: Ints = highest.sum(axis=1, dtype=np.int16)
    return totals


def strike(
    random: np.random.Generator, wounds: Ints, rolled: int, kept: int, damage: int
) -> Ints:
    """The wounds that fighters with these wounds deal."""
    able = np.flatnonzero(wounds <= MAX_WOUNDS)
    attack = roll_and_keep(random, able.size, rolled, kept) - PENALTIES[wounds[able]]
    hits = able[attack >= 25]
    dealt = np.zeros_like(wounds)
    dealt[hits] = roll_and_keep(random, hits.size, damage, 2)
    return dealt


def first_wins(random: np.random.Generator) -> int:
    first: Ints = np.zeros(BATCH, np.int16)
    second: Ints = np.zeros(BATCH, np.int16)
    wins = 0
    for _ in range(30):
        second += strike(random, first, 8, 4, 6)
        first += strike(random, second, 7, 3, 7)
        wins += int(np.count_nonzero(second > MAX_WOUNDS))
        going_on = np.maximum(first, second) <= MAX_WOUNDS
        first, second = first[going_on], second[going_on]
        if not first.size:
            break
    return wins


def main() -> None:
    random = np.random.default_rng(1)
    wins, best = 0, float("inf")
    for _ in range(BATCHES):
        start = time.perf_counter()
        wins += first_wins(random)
        best = min(best, time.perf_counter() - start)
    print(wins / (BATCH * BATCHES), best / BATCH)


if __name__ == "__main__":
    main()
