"""How large a search is."""

import math


def subset_count(items: int, most: int) -> int:
    """The number of subsets that have from one to `most` of the items."""
    return 2**items - 1 if most >= items else sum(math.comb(items, size) for size in range(1, most + 1))


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**18 else f"about 10^{math.log10(count):.0f}"
