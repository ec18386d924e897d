"""A game's order menu as Discord's menus, a few to a page."""

from collections.abc import Hashable, Iterator, Sequence

from tiltyard.chat.messages import OPTIONS, ROWS, Choice, Menu, short_id
from tiltyard.engine import MenuItem, Option
from tiltyard.host import AS_USUAL, Stale, View

MENUS_TO_A_PAGE = ROWS - 1  # the last row has the buttons
BLANK = "blank"


class OrderForm:
    """`picked` has the texts of options. It opens on the order in force."""

    def __init__(self, view: View, picked: Sequence[str] | None = None) -> None:
        form = view.order_form()
        self.items, self._standing = form.menu, {one.name for one in view.tournament.form.orders}
        self._options = {one.text: one for item in self.items for one in item.choices}
        if picked is None:
            picked = [x for item in self.items for x in self._in_force(item, form.picked)]
        if any(text not in self._options for text in picked):
            raise Stale("what you picked is no longer on offer")
        self.picked = list(picked)

    def _in_force(self, item: MenuItem, parts: Sequence[Hashable]) -> list[str]:
        texts = {one.part: one.text for one in item.choices}
        found = [texts[part] for part in parts if part in texts]
        return found or [one.text for one in item.choices[:1] if not self._blank(item)]

    def _blank(self, item: MenuItem) -> str:
        """What it means to leave an item out, if it may be."""
        return item.blank or AS_USUAL * (item.plans and item.what in self._standing)

    def _picked_in(self, item: MenuItem) -> list[str]:
        texts = {one.text for one in item.choices}
        return [text for text in self.picked if text in texts]

    @property
    def parts(self) -> list[Hashable]:
        return [self._options[x].part for item in self.items for x in self._picked_in(item)]

    def pick(self, item_id: str, values: Sequence[str]) -> None:
        """A basket adds what is picked to what it holds. Any other item takes one answer."""
        item = next((one for one in self.items if short_id(one.what) == item_id), None)
        texts = {short_id(one.text): one.text for one in item.choices} if item else {}
        if not item or not {*values} <= {BLANK, *texts}:
            raise Stale("what you picked is no longer on offer")
        if BLANK in values or not item.many:
            self.picked = [text for text in self.picked if text not in texts.values()]
        self.picked += [texts[value] for value in values if value != BLANK]

    def pages(self) -> list[list[Menu]]:
        """A menu's id is its item's, and which part of a long item it is."""
        menus = [menu for item in self.items for menu in self._menus(item)]
        step = MENUS_TO_A_PAGE
        return [menus[at : at + step] for at in range(0, len(menus), step)] or [[]]

    def _menus(self, item: MenuItem) -> Iterator[Menu]:
        picked = self._picked_in(item)
        choices = [_choice(item, one, picked.count(one.text)) for one in item.choices]
        if blank := self._blank(item):
            empties = "start this list again" * bool(item.many and picked)
            is_so = not picked and not item.many
            choices.insert(0, Choice(BLANK, f"{item.what}: {blank}", empties, is_so))
        parts = [choices[at : at + OPTIONS] for at in range(0, len(choices), OPTIONS)]
        for number, part in enumerate(parts, 1):
            prompt = item.what + f" ({number} of {len(parts)})" * (len(parts) > 1)
            prompt += ": pick to add, and again for another" * item.many
            yield Menu(
                f"{short_id(item.what)}:{number}", prompt, part, len(part) if item.many else 1
            )


def _choice(item: MenuItem, option: Option, count: int) -> Choice:
    """A closed menu shows only its chosen label, so that names the item too."""
    if item.many:
        return Choice(
            short_id(option.text), option.label + f" ({count} so far)" * (count > 0), option.does
        )
    return Choice(short_id(option.text), f"{item.what}: {option.label}", option.does, count > 0)
