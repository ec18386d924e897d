"""Odds and the sheet builder, which need no tournament."""

from typing import Any, NamedTuple

from flask import Blueprint, abort, get_template_attribute, render_template

from tiltyard.api.advice import advise
from tiltyard.api.counsel import counsel
from tiltyard.api.odds import Odds
from tiltyard.api.sheets import rules_of, validate_text
from tiltyard.engine import Block, Line
from tiltyard.engine.match import AnyContest
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.spearfall.fighter import Fighter
from tiltyard.web.builder import builder_for, built_sheet, without_line_numbers
from tiltyard.web.forms import or_back_to
from tiltyard.web.limits import LONGEST_ADVISED, one_sheet
from tiltyard.web.pair import FIRST_GAME, examples, pair_page, rule_set, typed_pair
from tiltyard.web.site import site

pages = Blueprint("tools", __name__)


class Answer(NamedTuple):
    sheets: tuple[Any, Any]
    odds: Odds
    advice: list[Block]
    warnings: list[str]


def _advice(first: Any, second: Any) -> list[Block]:
    if isinstance(first, Knight):
        return counsel(first, [second]).blocks()
    if not isinstance(first, Fighter):
        return []
    if first.house.points_to_win > LONGEST_ADVISED:
        return [Line("note", f"Advice here is for fights to {LONGEST_ADVISED} points at most.")]
    return advise(first, second).blocks()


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
        "build.html", rules=game, form=game.form_for(house), builder=builder_for(house), **more
    )


@pages.post("/build/<rules>")
@or_back_to(build)
def write_sheet(rules: str) -> str:
    game = rule_set(rules)
    text = built_sheet(game.form_for(game.house_rules.standard()))
    checked = validate_text(one_sheet(text), rules)
    with without_line_numbers():
        checked.sheets()
    return build(rules, report=checked.reports[0], rival=examples(rules)[1])


@pages.post("/build/<rules>/tally")
def tally(rules: str) -> str:
    return tally_under(rule_set(rules).house_rules.standard())


def tally_under(house: object) -> str:
    return str(get_template_attribute("builder.html", "tally")(builder_for(house) or abort(404)))
