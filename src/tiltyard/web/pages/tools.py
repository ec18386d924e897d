"""Odds and the sheet builder, which need no tournament."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flask import Blueprint, abort, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from tiltyard.api.advice import advise
from tiltyard.api.odds import Odds
from tiltyard.engine import Block, HouseRules, Line
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.host.access.limits import too_long_to_advise
from tiltyard.web.display.messages import sentence
from tiltyard.web.forms.pair import FIRST_GAME, Pair, examples, pair_page, rule_set, typed_pair
from tiltyard.web.forms.reading import or_back_to
from tiltyard.web.forms.sheet import boxes_for, built_sheet, needs_of
from tiltyard.web.site.addresses import asked, go_to
from tiltyard.web.site.shared import site

pages = Blueprint("tools", __name__)


class Answer(NamedTuple):
    sheets: tuple[Any, Any]
    odds: Odds
    advice: list[Block]
    warnings: list[str]


def _advice(house: HouseRules, work_out: Callable[[], Any]) -> list[Block]:
    if why := too_long_to_advise(house):
        return [Line("note", why)]
    try:
        blocks: list[Block] = work_out().blocks()
    except Refused as refusal:  # the odds are still worth showing
        return [Line("note", sentence(str(refusal)))]
    return blocks


def answer(contest: AnyContest, warnings: list[str], advice: Callable[[], Any]) -> Answer:
    with site().limits.solving():
        return Answer(contest.sheets, Odds(contest), _advice(contest.house, advice), warnings)


def _answer_to(pair: Pair) -> Answer:
    def work_out() -> Answer:
        site().limits.odds.spend()
        contest, warnings = pair.read()
        return answer(contest, warnings, lambda: advise(*contest.sheets))

    return site().cached(("odds", repr(pair)), work_out)


@pages.get("/odds")
@pages.get("/odds/<rules>")
def odds(rules: str = FIRST_GAME) -> str:
    pair = Pair(*question) if (question := asked()) else None
    return pair_page("odds.html", rules, pair, answer=pair and _answer_to(pair))


@pages.post("/odds/<rules>")
@or_back_to(odds)
def ask_odds(rules: str) -> ResponseReturnValue:
    _answer_to(pair := typed_pair(rules))
    return go_to(url_for(".odds", rules=pair.rules), pair)


@pages.get("/build")
@pages.get("/build/<rules>")
def build(rules: str = FIRST_GAME) -> str:
    game, filled = rule_set(rules), MultiDict(asked() or ())
    house = game.house_rules.standard()
    facts = {"rules": game, "form": (form := game.form_for(house)), "filled": filled}
    if filled:
        facts |= {"report": built_sheet(form, filled), "rival": examples(rules)[1]}
    builder = boxes_for(house, filled=filled)
    return render_template("build.html", builder=builder, needs=needs_of(house), **facts)


@pages.post("/build/<rules>")
@or_back_to(build)
def write_sheet(rules: str) -> ResponseReturnValue:
    game = rule_set(rules)
    built_sheet(game.form_for(game.house_rules.standard()), request.form)
    boxes = [one for one in request.form.items(multi=True) if one[0].startswith("sheet-")]
    return go_to(url_for(".build", rules=rules), boxes)


@pages.post("/build/<rules>/left")
def left(rules: str) -> str:
    return left_under(rule_set(rules).house_rules.standard())


def left_under(house: HouseRules) -> str:
    return str(get_template_attribute("builder.html", "left")(boxes_for(house) or abort(404)))
