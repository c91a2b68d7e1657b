"""Every order of n things, numbered so that each step swaps two neighbours (Steinhaus, Johnson, Trotter)."""

from collections.abc import Sequence


def nth_order(items: Sequence[str], number: int) -> list[str]:
    """Order 0 is `items` itself. The last item sweeps across each order of the others, back and forth."""
    if len(items) < 2:
        return list(items)
    sweep, step = divmod(number, len(items))
    order = nth_order(items[:-1], sweep)
    order.insert(step if sweep % 2 else len(order) - step, items[-1])
    return order


def order_number(items: Sequence[str], order: Sequence[str]) -> int:
    """The inverse of `nth_order`."""
    if len(items) < 2:
        return 0
    sweep = order_number(items[:-1], [item for item in order if item != items[-1]])
    position = order.index(items[-1])
    return sweep * len(items) + (position if sweep % 2 else len(items) - 1 - position)
