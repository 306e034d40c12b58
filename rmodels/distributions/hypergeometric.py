"""Hypergeometric draws, by the methods of Kachitvichyanukul and Schmeiser (1985).

Symmetry first makes white the rarer colour, and the balls taken at most half of all. A mode below 10 is then reached
by inversion. Otherwise (H2PE) points are drawn under a rectangle with two exponential tails. The paper's bounds only
save time, so each point is compared with the probability itself.
"""

import math

import numpy as np

from rmodels.numerics import Floats


def draw_from_urns(uniforms: Floats, out: Floats, done: int, urns: Floats) -> tuple[int, int]:
    """A loop for `Stream.fill`. `urns` has the white, black and taken balls, in one row or in one for each draw."""

    def log_weight(x: float, rare: float, few: float, spare: float) -> float:
        return -math.lgamma(x + 1) - math.lgamma(rare - x + 1) - math.lgamma(few - x + 1) - math.lgamma(spare + x + 1)

    used = 0
    while done < len(out) and used + 1 < len(uniforms):
        white, black, taken = urns[min(done, len(urns) - 1)]
        total = white + black
        if not (white >= 0 and black >= 0 and 0 <= taken <= total < np.inf):
            out[done], done = np.nan, done + 1
            continue
        rare, common, few = min(white, black), max(white, black), min(taken, total - taken)
        spare, most, mode = common - few, min(rare, few), np.floor((few + 1) * (rare + 1) / (total + 2))

        count = 0.0
        if most and mode < 10:
            chance = math.exp(
                math.lgamma(common + 1) - math.lgamma(spare + 1) + math.lgamma(total - few + 1) - math.lgamma(total + 1)
            )
            u, used = uniforms[used], used + 1
            while u > chance and count < most:
                u, count = u - chance, count + 1
                chance *= (rare - count + 1) * (few - count + 1) / (count * (spare + count))
        elif most:
            half = np.floor(1.5 * math.sqrt(few * (total - few) * rare * common / (total - 1)) / total) + 0.5
            left, right, peak = mode + 0.5 - half, mode + 0.5 + half, log_weight(mode, rare, few, spare)
            left_rate = math.log((rare - left + 1) * (few - left + 1) / (left * (spare + left)))
            right_rate = math.log(right * (spare + right) / ((rare - right + 1) * (few - right + 1)))
            with_left = 2 * half + math.exp(log_weight(left, rare, few, spare) - peak) / left_rate
            whole = with_left + math.exp(log_weight(right - 1, rare, few, spare) - peak) / right_rate
            u, v, used = uniforms[used] * whole, uniforms[used + 1], used + 2
            if u < 2 * half:
                x = left + u
            elif u <= with_left:
                x, v = left + math.log(v) / left_rate, v * (u - 2 * half) * left_rate
            else:
                x, v = right - math.log(v) / right_rate, v * (u - with_left) * right_rate
            count = np.trunc(x) + 0.0
            if not (0 <= count <= most and v <= math.exp(log_weight(count, rare, few, spare) - peak)):
                continue
        if 2 * taken >= total:  # the balls counted were those left behind
            count = rare - count
        out[done], done = count if white <= black else taken - count, done + 1
    return done, used
