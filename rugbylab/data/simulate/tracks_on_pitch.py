"""Turn simulated steps and turns into a path that stays on the pitch."""

import numpy as np

# A place is the complex number x + iy, so turning by a is multiplying by exp(ia).
CENTRE = 50 + 34j
ROOM = 0.7  # a player turns as he likes within this share of the way to a line


def walk(
    step: np.ndarray, turn: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return x, y and the angles turned, with a row a second and a column a track.

    In each second the player turns, then takes his step from (x, y). One who is
    heading for a line swaps left for right if that helps, which leaves the size of
    the turn as it was drawn. If he would still cross the line, he bounces off it.
    That turn belongs to no state, so its angle is left missing, as is the first.
    """
    # How far each heading will carry him, before later turns scatter it.
    reach, straightness = step.copy(), np.cos(turn)
    for second in range(len(step) - 2, -1, -1):
        reach[second] += straightness[second + 1] * reach[second + 1]

    places, headings = np.empty((2, *step.shape), complex)
    bounced = np.empty(step.shape, bool)
    here = [1, 1j] @ rng.uniform(-15, 15, (2, step.shape[1]))
    heading = np.exp(1j * rng.uniform(-np.pi, np.pi, step.shape[1]))
    for second, rotation in enumerate(np.exp(1j * turn)):
        options = heading * np.array([rotation, rotation.conj()])
        drawn, swapped = _way_out(here + reach[second] * options)
        heading = np.where(drawn > np.maximum(swapped, ROOM), options[1], options[0])
        there = here + step[second] * heading
        over_end = np.abs(there.real) > CENTRE.real
        over_side = np.abs(there.imag) > CENTRE.imag
        heading.real[over_end] *= -1
        heading.imag[over_side] *= -1
        bounced[second] = over_end | over_side
        places[second], headings[second] = here + CENTRE, heading
        here = here + step[second] * heading

    angle = np.full(step.shape, np.nan)
    angle[1:] = np.angle(headings[1:] / headings[:-1])
    return places.real, places.imag, np.where(bounced, np.nan, angle)


def _way_out(place: np.ndarray) -> np.ndarray:
    """0 at the centre spot, and 1 at the middle of each line."""
    return np.hypot(place.real / CENTRE.real, place.imag / CENTRE.imag)
