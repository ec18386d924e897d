"""Telling players what they may order. It all comes from public menus, and is no advice."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tiltyard.engine import Line, MenuItem
from tiltyard.host.views.visible import Visible
from tiltyard.text import listing

_MOST_EXPLAINED = 4  # options; more are only named
_SAMPLE = 9  # menus, which are slow to make and much alike


class HowToSend(Line):
    """How to get an order to the GM, which a post with buttons leaves out."""


class Deadline(Line):
    """When the turn resolves, which a chat tells on each reader's own clock instead."""


def how_to_order(view: Visible, names: Sequence[str]) -> Iterator[Line]:
    askers: dict[str, list[str]] = {}
    for name in names:
        if asked := view.question(name):
            askers.setdefault(f"{asked.what}: {_choices(asked.options)}.", []).append(name)
    for question, asked_of in askers.items():
        yield Line("story", f"{listing(asked_of)}, choose. " * (len(askers) > 1) + question)
    if askers:
        yield HowToSend("story", 'Send your answer in private, or "as usual".')
        return
    menus = [view.menu(name) for name in names[:_SAMPLE]]
    if example := _example(menus[0]):
        yield HowToSend("story", f'Send your order in private, such as "{example}", or "as usual".')
    yield from _open_to_most(menus)


def _example(menu: Sequence[MenuItem]) -> str:
    """Up to three answers that are needed; after a lone one, also some that may be added."""
    needed = [one for one in menu if "" not in one.options][:3]
    answers = [[*one.options][at % len(one.options)] for at, one in enumerate(needed)]
    optional = [[*one.options][1] for one in menu if "" in one.options and len(one.options) > 1]
    return "; ".join(answers + optional[: 2 * (len(needed) == 1)])


def _open_to_most(menus: Sequence[Sequence[MenuItem]]) -> Iterator[Line]:
    """A line for each needed answer, or one for several with the same options."""
    offered = Counter(
        (one.what, option)
        for menu in menus
        for one in menu
        if "" not in one.options
        for option in one.options
    )
    meanings = {o: does for menu in menus for one in menu for o, does in one.options.items()}
    options: dict[str, dict[str, str]] = {}
    for (what, option), count in offered.items():
        if 2 * count > len(menus):
            options.setdefault(what, {})[option.split(": ", 1)[-1]] = meanings[option]
    alike: dict[str, list[str]] = {}
    for what, these in options.items():
        if len(these) > 1:
            alike.setdefault(_choices(these), []).append(what)
    for choices, whats in alike.items():
        which = f"{whats[0]} to {whats[-1]}" if len(whats) > 2 else listing(whats)
        yield Line("note", f"{which}: {choices}.")


def _choices(options: Mapping[str, str]) -> str:
    if len(options) <= _MOST_EXPLAINED:
        return listing((f"{one} ({does})" if does else one for one, does in options.items()), "or")
    pairs = [one.split(": ", 1) for one in options if ": " in one]
    firsts, seconds = ([*dict.fromkeys(pair[at] for pair in pairs)] for at in (0, 1))
    if not pairs or len(pairs) < len(firsts) * len(seconds):
        return listing(options, "or")
    # Every first part goes with every second, as a teammate does with a skill.
    example = ": ".join(pairs[0])
    both = f'{listing(firsts, "or")} with {listing(seconds, "or")}, as in "{example}"'
    return "; or ".join([*(one for one in options if ": " not in one), both])
