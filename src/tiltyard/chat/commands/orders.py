"""Giving orders: by menu, in words, or with one button in a live match."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tiltyard.chat.actions import Box, Reply, command, press
from tiltyard.chat.messages import Button, said, sentence, short_id
from tiltyard.chat.order_form import OrderForm
from tiltyard.chat.request import Request, check_turn
from tiltyard.engine import Block, Line, Question
from tiltyard.engine.orders import MAX_ORDER
from tiltyard.errors import Refused
from tiltyard.host import AS_USUAL, Receipt, Stale, View
from tiltyard.host.ordering import Unwise
from tiltyard.host.orders.open_turn import Wish
from tiltyard.host.views.wording import slip_remarks
from tiltyard.record.hosted_turn import BEST


def _in_turn(request: Request, stamp: str) -> tuple[View, str]:
    """The player's view and name, unless the button is from another turn."""
    check_turn(view := request.as_player(), stamp, "/order opens the present turn")
    return view, view.player or ""


def receipt_lines(receipt: Receipt, asked: Question | None = None) -> Iterator[Block]:
    when = "a later turn" if receipt.ahead else f"turn {receipt.turn}"
    yield Line("highlight", f"{receipt.name}'s order for {when} is sealed")
    yield Line("story", _as_answer(receipt.order, asked))
    yield from (Line("note", remark) for remark in slip_remarks(receipt.slips))
    yield from (Line("note", sentence(warning)) for warning in receipt.warnings)


def _as_answer(order: str, asked: Question | None) -> str:
    return f"{asked.what}: {order}" if asked and order in asked.options else order


def _seal(request: Request, stamp: str, wish: Wish, anyway: bool = True) -> Reply:
    with request.host.transaction():  # so that the entrant is still this account's
        view, name = _in_turn(request, stamp)
        receipt = request.host.order(name, wish, stamp, by=view.viewer, despite_warnings=anyway)
    change = ("Take it back", "take_back") if receipt.ahead else ("Change it", "give_orders", stamp)
    lines = receipt_lines(receipt, view.question(name))
    return said(*lines, rows=[[request.channel.button(*change)]])


# In words


def _seal_words(request: Request, stamp: str, words: str) -> Reply:
    try:
        return _seal(request, stamp, words, anyway=False)
    except Unwise as unwise:
        draft = request.new_draft(stamp, [words])
        buttons = [
            request.channel.button(
                "Seal it anyway", "seal_words", stamp, draft, 0, colour="danger"
            ),
            request.channel.button("Change it", "write", stamp, draft),
        ]
        return said(
            Line("highlight", "Not sealed yet"), *map(sentence, unwise.args), rows=[buttons]
        )


@command(described={"words": "Leave it out to get menus"})
def order(request: Request, words: str = "") -> Reply:
    """Give or change your orders. Only you see them."""
    stamp = request.as_player().stamp
    return _seal_words(request, stamp, words) if words else give_orders(request, stamp)


def _words_so_far(request: Request, stamp: str, draft: str = "") -> str:
    view, name = _in_turn(request, stamp)
    sealed = view.orders.get(name)
    return str(request.draft(draft)[0]) if draft else sealed.text if sealed else ""


@press(Box("Your orders", "In your own words", MAX_ORDER, opens_on=_words_so_far))
def write(request: Request, stamp: str, draft: str = "") -> Reply:
    return _seal_words(request, stamp, request.typed)


@press()
def seal_words(request: Request, stamp: str, draft: str, which: str) -> Reply:
    _in_turn(request, stamp)
    return _seal(request, stamp, request.draft(draft)[int(which)])


@press()
def leave(request: Request, stamp: str, to: str) -> Reply:
    return _seal(request, stamp, BEST if to == "solver" else AS_USUAL)


@press()
def take_back(request: Request) -> Reply:
    with request.host.transaction():
        view = request.as_player()
        taken = request.host.take_back(view.player or "", by=view.viewer)
    return said(*(f"Taken back: {one}" for one in taken))


@command(described={"words": 'All of them, as on a sheet, or "none". Leave it out to see them.'})
def standing(request: Request, words: str = "") -> Reply:
    """See or replace the secret orders that are followed when you give none."""
    with request.host.transaction():
        view = request.as_player()
        name = view.player or ""
        slips = request.host.set_standing_orders(name, words, by=view.viewer).slips if words else ()
    return said(
        Line("highlight", f"{name}'s standing orders"),
        request.as_player().standing_in_words[name] or "None.",
        *(Line("note", remark) for remark in slip_remarks(slips)),
    )


# In a live match


@press()
def choose(request: Request, stamp: str, whose: str, option: str) -> Reply:
    view, name = _in_turn(request, stamp)
    pair = next((pair for pair in view.under_way if name in pair), ())
    if not (asked := view.question(name)) or whose not in (short_id(name), short_id(*pair)):
        raise Refused("that choice is another player's, or its match is over")
    if option == "plan":
        return _seal(request, stamp, AS_USUAL)
    if not (picked := [one for one in asked.options if short_id(one) == option]):
        raise Stale("that is no longer on offer")
    return _seal(request, stamp, picked)


# By menu


@press()
def give_orders(request: Request, stamp: str) -> Reply:
    view, name = _in_turn(request, stamp)
    if not view.turn or view.champion or name not in view.called:
        # It says why, unless one may order ahead.
        request.host.dry_run(name, AS_USUAL, by=view.viewer)
        ahead = [[request.channel.button("Order ahead", "write", stamp)]]
        waiting = (f"Sealed for your next turn: {one}" for one in view.orders_ahead)
        return said(f"{name} owes no order in turn {view.turn}.", *waiting, rows=ahead)
    request.host.check_open_to(name)
    form = OrderForm(view)
    return _page(request, view, form, request.new_draft(stamp, form.picked), 0)


@press()
def pick(request: Request, stamp: str, draft: str, page: str, item: str, part: str) -> Reply:
    view, _ = _in_turn(request, stamp)
    form = OrderForm(view, request.draft(draft))
    form.pick(item, request.picked)
    request.change_draft(draft, form.picked)
    return _page(request, view, form, draft, int(page))


@press()
def turn_page(request: Request, stamp: str, draft: str, page: str) -> Reply:
    view, _ = _in_turn(request, stamp)
    return _page(request, view, OrderForm(view, request.draft(draft)), draft, int(page))


@press()
def seal(request: Request, stamp: str, draft: str) -> Reply:
    view, _ = _in_turn(request, stamp)
    return _seal(request, stamp, OrderForm(view, request.draft(draft)).parts)


def _page(request: Request, view: View, form: OrderForm, draft: str, page: int) -> Reply:
    channel, stamp, pages = request.channel, view.stamp, form.pages()
    page %= len(pages)
    menus = [
        replace(menu, id=channel.id_for("pick", stamp, draft, page, menu.id))
        for menu in pages[page]
    ]
    buttons = [channel.button("Seal my order", "seal", stamp, draft, colour="success")]
    if len(pages) > 1:
        more = f"More menus ({page + 1} of {len(pages)})"
        buttons.append(channel.button(more, "turn_page", stamp, draft, page + 1, colour="primary"))
    buttons += _other_ways(request, view)
    reply = said(*_heading(view), *_so_far(request, view, form), rows=[*menus, buttons])
    return [replace(reply[0], rows=reply[-1].rows)]  # it is edited in place, so it is one message


def _other_ways(request: Request, view: View) -> Iterator[Button]:
    name, button = view.player or "", request.channel.button
    yield button("Write it out", "write", view.stamp)
    yield button("Keep to my plan" if view.question(name) else "As usual", "leave", view.stamp, "-")
    if any(name in pair for pair in view.tournament.pairs):
        with suppress(Refused):  # the game has no such order, or the GM bars it
            request.host.dry_run(name, BEST, by=view.viewer)
            yield button("Let the solver choose", "leave", view.stamp, "solver")


def _heading(view: View) -> Iterator[Block | str]:
    name, tournament = view.player or "", view.tournament
    yield Line("subheading", f"{name}, turn {view.turn} \u2013 {view.stage}")
    if pair := next((pair for pair in tournament.pairs if name in pair), None):
        score = view.under_way.get(pair)
        yield " v ".join(pair) + (f": {' / '.join(score)}" if score else "")
    elif figures := tournament.form.figures(tournament.sheets[name]):
        yield f"Now: {_amounts(figures)}."
    if unfit := tournament.unfit(name):
        yield f"{name} {unfit}. Whoever comes to a match like that forfeits it."
    if name in view.problems:
        yield sentence(f"Your order no longer holds: {view.problems[name]}")
    if sealed := view.orders.get(name):
        yield f"Sealed: {sealed.text}"


def _so_far(request: Request, view: View, form: OrderForm) -> Iterator[Block | str]:
    name = view.player or ""
    try:
        tried = request.host.dry_run(name, form.parts, by=view.viewer)
    except Refused as refusal:
        yield f"Picked: {'; '.join(form.picked)}"
        yield from (Line("highlight", sentence(cause)) for cause in refusal.args)
        return
    if name not in view.orders or view.orders[name].text != tried.receipt.order:
        picked = _as_answer(tried.receipt.order, view.question(name))
        yield Line("highlight", f"Not sealed yet: {picked}")
    if tried.figures:
        yield f"After this order: {_amounts(tried.figures)}."
    yield from (Line("note", sentence(warning)) for warning in tried.receipt.warnings)


def _amounts(figures: dict[str, int]) -> str:
    return ", ".join(f"{what} {amount:,}" for what, amount in figures.items())
