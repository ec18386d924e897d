"""Reading an order that only stands in for standing orders, by the fields of the sheet."""

import re
from contextlib import suppress
from typing import Any

from tiltyard.errors import Refused
from tiltyard.sheets import Form
from tiltyard.text import listing, quote, unknown


def read_plan(form: Form[Any], text: str) -> dict[str, str]:
    """Standing orders on one line: "Stance: Wild; Mercy no", or bare where that is clear."""
    orders: dict[str, str] = {}
    for clause in filter(None, map(str.strip, re.split(r"[;,\n]", text))):
        name, value = _read_clause(form, clause.rstrip("."))
        if orders.setdefault(name, value) != value:
            raise Refused(f"{name} is given twice, as {orders[name]} and {value}; keep one")
    return orders


def _read_clause(form: Form[Any], clause: str) -> tuple[str, str]:
    words = clause.replace(":", " ").replace("=", " ").split()
    for cut in range(min(len(words), 3), 0, -1):
        order = form.find(" ".join(words[:cut]))
        if order and order in form.orders:
            return order.name, order.read(" ".join(words[cut:]) or "yes")
    fits = []
    for order in form.orders:
        if order.options:
            with suppress(Refused):
                fits.append((order.name, order.read(clause)))
    if len(fits) > 1:
        ways = listing((f'"{name}: {value}"' for name, value in fits), "or")
        raise Refused(f"{quote(clause)} could mean {ways}; write one of those")
    if not fits:
        known = [word for order in form.orders for word in (order.name, *order.options)]
        raise unknown("order", clause, known)
    return fits[0]
