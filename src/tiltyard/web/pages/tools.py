"""Odds and the sheet builder, which need no tournament."""

from typing import Any, NamedTuple

from flask import Blueprint, abort, get_template_attribute, render_template

from tiltyard.api.advice import advise
from tiltyard.api.odds import Odds
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, HouseRules, Line
from tiltyard.engine.match import AnyContest
from tiltyard.web.forms.pair import FIRST_GAME, examples, pair_page, rule_set, typed_pair
from tiltyard.web.forms.reading import or_back_to
from tiltyard.web.forms.sheet import boxes_for, built_sheet
from tiltyard.web.site.limits import LONGEST_ADVISED
from tiltyard.web.site.shared import site

pages = Blueprint("tools", __name__)


class Answer(NamedTuple):
    sheets: tuple[Any, Any]
    odds: Odds
    advice: list[Block]
    warnings: list[str]


def too_long_to_advise(house: HouseRules) -> str:
    if any(name.endswith("_to_win") and goal > LONGEST_ADVISED for name, goal in house):
        return f"Advice here is for fights to {LONGEST_ADVISED} points at most."
    return ""


def _advice(first: Any, second: Any) -> list[Block]:
    rules, house = rules_of((first, second))
    if not rules.hooks.pair_advice:
        return []
    if why := too_long_to_advise(house):
        return [Line("note", why)]
    blocks: list[Block] = advise(first, second).blocks()
    return blocks


def answer(contest: AnyContest, warnings: list[str]) -> Answer:
    with site().limits.solving():
        return Answer(contest.sheets, Odds(contest), _advice(*contest.sheets), warnings)


@pages.get("/odds")
@pages.get("/odds/<rules>")
def odds(rules: str = FIRST_GAME) -> str:
    return pair_page("odds.html", rules)


@pages.post("/odds/<rules>")
@or_back_to(odds)
def ask_odds(rules: str) -> str:
    site().limits.odds.spend()
    (first, second), warnings = typed_pair(rules).read()
    game, house = rules_of((first, second))
    found = answer(game.contest(first, second, house), warnings)
    return pair_page("odds.html", rules, answer=found)


@pages.get("/build")
@pages.get("/build/<rules>")
def build(rules: str = FIRST_GAME, **more: Any) -> str:
    game = rule_set(rules)
    house = game.house_rules.standard()
    return render_template(
        "build.html", rules=game, form=game.form_for(house), builder=boxes_for(house), **more
    )


@pages.post("/build/<rules>")
@or_back_to(build)
def write_sheet(rules: str) -> str:
    game = rule_set(rules)
    report = built_sheet(game.form_for(game.house_rules.standard()))
    return build(rules, report=report, rival=examples(rules)[1])


@pages.post("/build/<rules>/left")
def left(rules: str) -> str:
    return left_under(rule_set(rules).house_rules.standard())


def left_under(house: HouseRules) -> str:
    return str(get_template_attribute("builder.html", "left")(boxes_for(house) or abort(404)))
