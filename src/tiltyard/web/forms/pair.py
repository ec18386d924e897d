"""Two sheets from a visitor and the terms of their match, for odds and for table mode."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from flask import abort, render_template

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets, rules_of, validate_text, write_sheets
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused, prefixed, without_lines
from tiltyard.host.access.limits import one_sheet
from tiltyard.rulesets import AnyRuleSet
from tiltyard.text import listing
from tiltyard.web.forms.house import changed_terms, terms
from tiltyard.web.forms.reading import typed

FIRST_GAME = "kingdom"  # shown until a visitor picks another


class Checked(NamedTuple):
    contest: AnyContest
    warnings: list[str]


class Pair(NamedTuple):
    rules: str
    first: str
    second: str
    terms: dict[str, Any]

    def read(self) -> Checked:
        """Each sheet is read alone, so that a knight may meet their twin."""
        sheets: list[Any] = []
        warnings: list[str] = []
        for which, text in (("first", self.first), ("second", self.second)):
            try:
                checked = validate_text(one_sheet(text), self.rules, lenient=True, **self.terms)
                if len(checked.reports) > 1:
                    raise Refused(f"there are {len(checked.reports)} sheets; paste one")
                sheets += checked.sheets()
            except Refused as refusal:
                raise Refused(
                    *(prefixed(f"the {which} box", cause) for cause in refusal.args)
                ) from None
            warnings += map(without_lines, checked.warnings)
        if sheets[0].name == sheets[1].name:
            sheets[1] = replace(sheets[1], name=f"{sheets[1].name[:78]} 2")
        game, house = rules_of(sheets)
        try:
            return Checked(game.contest(sheets[0], sheets[1], house), warnings)
        except Refused as refusal:  # a misspelt line may be the cause
            raise Refused(*dict.fromkeys([*map(without_lines, refusal.args), *warnings])) from None


def rule_set(name: str) -> AnyRuleSet:
    return rulesets.get(name) if name in rulesets.names() else abort(404)


def typed_pair(rules: str) -> Pair:
    """Sheets that were pasted under another game's tab are read for their own game."""
    changes = changed_terms(rule_set(rules).house_rules.standard())
    texts, offered = (typed("first"), typed("second")), [*map(str.split, examples(rules))]
    games = {_game_of(text) or rules for text in texts if text.split() not in offered} or {rules}
    if len(games) > 1:
        raise Refused(
            f"the sheets are for different games: {listing(sorted(map(str.title, games)))}"
        )
    if (game := games.pop()) == rules:
        return Pair(rules, *texts, changes)
    first, second = (
        example if text.split() in offered else text
        for text, example in zip(texts, examples(game), strict=True)
    )
    return Pair(game, first, second, {})


def _game_of(text: str) -> str | None:
    try:
        return rulesets.detect(one_sheet(text)).name
    except Refused:
        return None


@cache
def examples(rules: str) -> list[str]:
    return [write_sheets([one.public()]) for one in example_sheets(rules, lenient=True)[:2]]


def pair_page(template: str, rules: str, last: Pair | None = None, **more: Any) -> str:
    game = rule_set(rules)
    offered = terms(game.house_rules.standard())
    sheets = examples(rules)
    if last:
        sheets = [last.first, last.second]
        offered = [one._replace(value=last.terms.get(one.name, one.value)) for one in offered]
    return render_template(template, rules=game, terms=offered, examples=sheets, **more)
