"""A rest day's phrases, taken one by one: the action, the trades, and the gear to ready."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from tiltyard.engine.reading.words import SENTENCE_ENDS, Token, Unplaced, kinds, word_set
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.day_order import Action, Deed
from tiltyard.rulesets.kingdom.reading.entry import Entry, number_in, share_tip
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, Wanted

_SPOKEN_OF = word_set(__package__, "errands", "spoken_of")
_OF_ONE = ("goes", "has to go", "gets sold")
_BUT_FOR = ("except", "apart from", "other than")
_HEADINGS = ("purchases", "sales")  # which need no colon
_ANOTHER = ("another", "one more")
_NAMED = {"WOOD", "ITEM", "TIP"}
_TIPS = ("TIP", "NOTIP")
_DEEDS: dict[str, Deed] = {"TRAIN": "train", "COURT": "court", "SHARE": "share time"}
_DEEDS |= {"SERVICES": "attend services"}


@dataclass
class Errands:
    """What has been read so far."""

    entries: list[Entry] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    unwanted: list[Wanted] = field(default_factory=list)  # as in "instead of the Teak"
    marks: set[str] = field(default_factory=set)
    verb: str = ""
    owed: Token | None = None  # a verb that has had no object yet
    owns: bool = False  # whether the verb only tells what the knight has
    declines: bool = False  # whether the verb is "don't buy"
    negated: bool = False
    turns: bool = False  # whether a "no" has run on from a ware, and so may correct it
    denied: str = ""  # the kind of thing that the negation has been said of
    run: int = 0  # where the entries of this verb and sentence begin
    stopped: int = 0  # where those since the last full stop begin
    link: str = ""
    usual_tip: str | None = ANY_TIP  # from such a heading as "steel-tipped lances:"
    in_brackets: bool = False
    earlier: "Errands | None" = None  # what this corrects

    @property
    def action(self) -> Action | None:
        whole = [one for one in self.actions if one.target]
        done = [x for x in self.actions if x.target or all(x.deed != y.deed for y in whole)]
        if len(set(done)) > 1:
            other = next(one for one in done if one != done[0])
            raise Refused(f"a day has room for one action: {done[0]} or {other}, not both")
        return done[0] if done else None

    @property
    def listed(self) -> list[Entry]:
        """The entries of this verb and sentence."""
        return self.entries[self.run :]

    def take(self, rule: str, tokens: list[Token]) -> None:
        if rule in ("verb", "deed") and self.denied not in ("", tokens[0].kind):
            self.negated &= self.link == "NOR"  # as in "instead of training I'll pray"
        if self.turns and rule in ("lance", "item", "tips") and kinds(tokens) & _NAMED:
            raise Unplaced.of(tokens, "if that changes the order, write the order in full")
        self.turns &= rule == "link" and tokens[0].kind == "COMMA"
        getattr(self, f"_{rule}")(tokens)
        if not self.negated or rule == "negation":
            self.denied = ""
        elif rule != "link":
            self.denied = self.denied or tokens[0].kind
        if rule != "negation":
            self.link = tokens[0].kind if rule == "link" else ""

    def _link(self, tokens: list[Token]) -> None:
        kind = tokens[0].kind
        if self.owed and tokens[0].said.isspace() and self.owed.said in _HEADINGS:
            kind = "COLON"
        self.in_brackets = kind == "OPEN" or (self.in_brackets and kind != "CLOSE")
        if kind == "NOR" and self.listed and not self.negated and self.verb in ("BUY", "SELL"):
            raise Unplaced.of(tokens, "choose one, and name it")
        self.negated &= kind == "NOR"
        if self.owed and kind == "COLON" and self.verb != "SWAP":
            self.owed = self.owed._replace(value="heading")  # which may be left blank
        if kind in ("STOP", "QUERY") and self.link != "COLON":
            self.finish()
            self.verb, self.stopped, self.usual_tip = "", len(self.entries), ANY_TIP
        if kind in SENTENCE_ENDS and self.listed:
            self.run = len(self.entries) if kind == "STOP" else self.run

    def _mark(self, tokens: list[Token]) -> None:
        self.marks.add(tokens[0].kind)
        if tokens[0].kind == "NOTHING":
            self.owed = None
            self.actions = [x for x in self.actions if x.target or self.verb != "TRAIN"]
        last = self.entries[-1] if self.entries else None
        if tokens[0].kind == "ORD" and last and not last.verb and last.wanted.kind == "lance":
            last.verb = self.verb = "USE"

    def _negation(self, tokens: list[Token]) -> None:
        self.negated = True
        self.turns = tokens[0].kind == "NO" and self.link in ("", "DASH") and bool(self.listed)
        if self.link in ("COLON", "DASH") and tokens[0].kind == "NO":
            self._mark([tokens[0]._replace(kind="NOTHING")])

    def _verb(self, tokens: list[Token]) -> None:
        token = tokens[0]
        kind = "SELL" if token.kind == "GOES" else token.kind
        if token.value == "sold":  # as in "sell the Teak and replace it with a Spruce"
            if self.negated or not any(one.verb == "SELL" for one in self.entries):
                raise Unplaced.of(tokens, "name what it replaces")
            kind = "BUY"
        self.declines = self.negated and kind == "BUY"
        if self.negated:
            kind = "DOFF" if kind == "WEAR" else "KEEP" if kind != "KEEP" else "SELL"
            self.negated = token.kind == "USE" or bool(token.value)  # "don't need" keeps nothing
        waiting = [one for one in self.listed if not one.verb]
        if token.kind == "GOES":  # "a Teak, and the oak can go" sells only the oak
            owned = [x for x in waiting if x.words[0].before not in ("a", "an")]
            waiting = [x for x in owned if not number_in(x.words)] + self.entries[-1:]
        last_two = self.listed[-2:] if token.kind == "GOES" else []
        if len(self.listed) > 2 and last_two and last_two[0].may_be_owned:
            raise Unplaced.of([*last_two[0].words, token], "say of each whether to buy or to sell")
        if len({*waiting}) > 1 and (self.link == "OPEN" or token.said in _OF_ONE):
            raise Unplaced.of([*waiting[0].words, token], "say of each whether to buy or to sell")
        if token.value in ("owns", "maybe") and waiting and not self.link:
            raise Unplaced.of([*waiting[0].words, token], "say whether to buy or to sell")
        if kind == "KEEP" and not self.link and any(number_in(one.words) for one in waiting):
            raise Unplaced.of([*waiting[0].words, token], "say whether to buy or to sell")
        if waiting and self.link in ("", "COLON", "DASH", "OPEN", "ARROW"):
            for one in waiting:
                one.verb = kind
            self.run = len(self.entries)
            return
        if token.said in _BUT_FOR and not any(one.verb == "SELL" for one in self.entries):
            raise Unplaced.of(tokens, "say what to buy or to sell")
        excepts = kind in ("KEEP", "WEAR") and not self.link
        if self.owed and (excepts or not (token.value or self.link in ("", "COLON"))):
            self.finish()
        if kind == "SWAP" and token.before == "to" and self.verb == "BUY":
            kind = "REPLACED"
        self.usual_tip = ANY_TIP
        self.verb, self.run, self.owns = kind, len(self.entries), token.value == "owns"
        self.owed = token if kind in ("BUY", "SELL", "SWAP") and not token.value else None

    def _deed(self, tokens: list[Token]) -> None:
        token = tokens[0]
        self.finish()
        if token.before == "without" and self.entries and "ing" not in token.said:
            raise Unplaced.of(tokens, 'if that is said of a lance, write "no tip"')
        self.verb = "NOT" if self.negated else token.kind
        if not self.negated and not token.value:
            self.actions.append(Action(_DEEDS[token.kind]))

    def _stat(self, tokens: list[Token]) -> None:
        if self.negated or (self.in_brackets and self.verb in ("BUY", "SELL")):
            return
        self.actions.append(Action("train", tokens[0].value))
        self.marks |= set() if self.verb == "TRAIN" else {"STAT"}

    def _maiden(self, tokens: list[Token]) -> None:
        if self.negated:
            return
        before = self.earlier and self.earlier.action
        if self.verb == "COURT" or (before and before.deed == "court"):
            self.actions.append(Action("court", tokens[0].value))
        else:
            self.marks.add("MAIDEN")

    def _lance(self, tokens: list[Token]) -> None:
        wood = _value(tokens, "WOOD")
        last = self.entries[-1] if self.listed else None
        if wood and tokens[0].said == "the rest" and self.verb in ("BUY", ""):
            raise Unplaced.of(tokens, "say how many")
        headed = wood and self.link in ("COLON", "OPEN", "DASH")
        if headed and last and last.wanted[:2] == ("lance", ()):
            self.usual_tip = last.wanted.tip
            tokens = tokens if number_in(tokens) else [*tokens, *last.words]  # "2 lances: teak"
            self.entries.pop()
        elif last and last.words[-1].start < last.words[0].start and last.wanted.count > 1:
            raise Unplaced.of(tokens, "how many of each?")  # "2 lances: Teak and Spruce"
        elif last and last.wanted.tip != ANY_TIP and last.words[-2:][0].said == "lances":
            raise Unplaced.of(tokens, "with which tip?")  # "iron lances in Teak and Spruce"
        names = wood if isinstance(wood, tuple) else (wood,) if wood else ()
        tips = {one.value if one.kind == "TIP" else None for one in tokens if one.kind in _TIPS}
        if len(tips) > 1:
            raise Unplaced.of(tokens, "a lance has one tip; put a comma between two lances")
        self._add(Wanted("lance", names, tips.pop() if tips else self.usual_tip), tokens)
        if any(one.said in ("tips", "heads") for one in tokens) and self.verb != "SELL":
            self._share_tips(tokens, said_of_all=False)

    def _item(self, tokens: list[Token]) -> None:
        ware, kind = _value(tokens, "ITEM"), _value(tokens, "KIND")
        if ware and kind not in (None, ware.kind):
            raise Unplaced.of(tokens, f"{ware} is no {kind}")
        buying = self.entries and self.entries[-1].verb == self.verb == "BUY"
        last = self.entries[-1] if buying or self.listed else None
        if ware and last and last.wanted[:2] == (ware.kind, ()) and last.verb in ("BUY", ""):
            self.entries.pop()  # "a new horse: Champion"
        self._add(Wanted(ware.kind, (ware.name,)) if ware else Wanted(kind, ()), tokens)

    _kind = _item

    def _add(self, wanted: Wanted, tokens: list[Token]) -> None:
        plural = any(x.said.endswith("s") and x.kind == "LANCE" for x in tokens)
        plural |= any(x.kind == "WOOD" and x.said == f"{x.value}s".lower() for x in tokens)
        every = "ALL" in kinds(tokens) or plural or not wanted.kind
        wanted = wanted._replace(count=number_in(tokens) or (0 if every else 1))
        if self.negated and self.unwanted and not self.link:
            raise Unplaced.of(tokens, "say whether to buy or to sell")
        if self.negated and self.verb != "SELL":
            self.unwanted.append(wanted)
            return
        verb = "KEEP" if self.negated else self.verb
        new = self.link and (number_in(tokens, or_both=False) or tokens[0].before in ("a", "an"))
        if new and verb == "KEEP" and self.owns and self.link == "AND":
            raise Unplaced.of(tokens, "say whether to buy or to sell")
        verb = "" if verb in (*_DEEDS, "NOT") or (self.verb == "KEEP" and new) else verb
        fresh = any(one.before in ("new", "fresh", "more") for one in tokens)
        fresh |= bool(new) and (self.link == "LINE" or any(x.verb == "BUY" for x in self.entries))
        if verb == "SELL" and fresh and self.listed and not number_in(self.listed[0].words):
            raise Unplaced.of(tokens, "say whether to buy or to sell")
        if verb == "BUY" and self.link and self.listed and tokens[0].before == "my":
            raise Unplaced.of(tokens, "say whether to buy or to sell")
        swapped = verb == "SWAP"
        unclear = verb == "SELL" or (verb == "BUY" and tokens[0].before in _SPOKEN_OF)
        if verb == "SELL" and self._is_swapped(wanted, tokens):
            self.owed = None
            return
        if swapped:
            gains = tokens[0].before in ("to", "into") or bool(self.listed)
            if gains and self.link in ("AND", "COMMA") and self.entries[-1].verb == "SELL":
                gains = False
            for_several = gains and self.listed and self.listed[-1].wanted.count != 1
            if for_several and _is_uncounted(tokens):
                raise Unplaced.of(tokens, "say how many")
            verb = "BUY" if gains else "SELL"
            self.verb = "BUY" if gains else "SWAP"
        elif verb == "SELL" and self.listed and self.link == "ARROW":
            verb = self.verb = "BUY"
        elif (verb, self.link) == ("SELL", "BUT") or (self.listed and not self.link and unclear):
            raise Unplaced.of(tokens, "say whether to buy or to sell")
        elif tokens[0].kind == "NUM" and tokens[0].before == "to":
            raise Unplaced.of(tokens, "so many more, or so many in all? Say how many to buy")
        elif self.link == "ARROW" and (self.listed if verb == "BUY" else self.entries and not verb):
            raise Unplaced.of(tokens, 'for an exchange, write "swap"')
        elif self._may_repeat(Entry(verb, wanted, tokens)):
            raise Unplaced.of(tokens, "is it the same one, or another? Name each ware once")
        self.entries.append(
            Entry(verb, wanted, tokens, swapped and verb == "SELL", unbought=self.declines)
        )
        self.owed = self.owed if self.verb == "SWAP" else None

    def _may_repeat(self, new: Entry) -> bool:
        """As "the Teak" does, or "2 Teak" after "3 Teak", or a summary after a story."""
        more = new.words[0].said in _ANOTHER or new.words[0].before in ("second", "more", "extra")
        for at, one in enumerate(self.entries):
            counted = number_in(one.words) and number_in(new.words) and not more
            same_tip = new.wanted.tip in (one.wanted.tip, one.wanted.tip or ANY_TIP)
            recounted = counted and same_tip and one.verb != "SELL"
            named_again = at >= self.run and new.words[0].before == "the"
            apart = at < self.stopped or self.in_brackets or self.link == "COLON"
            restated = apart and not more and {one.verb, new.verb} <= {"BUY", ""}
            restated &= one.wanted.may_be(new.wanted) and bool(new.wanted.names)
            if one.wanted[:2] == new.wanted[:2] and (named_again or recounted or restated):
                return True
        return False

    def _is_swapped(self, wanted: Wanted, tokens: list[Token]) -> bool:
        """Whether a sale only repeats an exchange: "swap Hide for Chainmail (sell the Hide)"."""
        the_same = wanted.kind != "lance" or (tokens[0].before == "the" and wanted.count == 1)
        for one in self.entries:
            alike = wanted.may_be(one.wanted) and wanted.names_the_same(one.wanted)
            if the_same and alike and one.swapped and one.wanted.kind == wanted.kind:
                one.wanted = one.wanted._replace(names=one.wanted.names or wanted.names)
                return True
        return False

    def _last_ware(self, tokens: list[Token]) -> Entry:
        entries = self.entries or (self.earlier.entries if self.earlier else [])
        if not entries:
            raise Unplaced.of(tokens, "it names no wood, nor any other ware")
        return entries[-1]

    def _count(self, tokens: list[Token]) -> None:
        if self.verb == "SELL" and not self.listed and "OTHERS" in kinds(tokens):
            raise Unplaced.of(tokens, "name each ware")
        traded = self.entries or (self.earlier.entries if self.earlier else [])
        sold = sum(one.verb == "SELL" for one in traded)
        if self.verb == "KEEP" and not self.listed and sold > 1 and number_in(tokens):
            raise Unplaced.of(tokens, "name what to keep")
        if tokens[0].before == "no" and number_in(tokens):  # a denial, or "no, 2"?
            raise Unplaced.of(tokens, "say how many")
        shared = "TIP" in self.marks and "COUNT" not in self.marks and len(self.listed) > 1
        if shared and (tokens[0].before, tokens[0].said) == ("of", "each"):
            raise Unplaced.of(tokens, "on which lances? Give each its own tip")
        if "ALL" in kinds(tokens) and tokens[0].before in ("for", "on", "them"):
            self._share_tips(tokens, said_of_all=True)
        if self.verb == "KEEP" or self.negated or not number_in(tokens, or_both=False):
            return
        in_all = sum(one.wanted.count for one in self.listed) == number_in(tokens)
        if in_all and "ALL" in kinds(tokens) and all(x.wanted.tip != ANY_TIP for x in self.listed):
            return  # "steel tips on all three"
        last = self._last_ware(tokens)
        counted = number_in(last.words) not in (0, number_in(tokens))
        counted |= (last.verb, self.verb) == ("SELL", "BUY")
        counted |= self.link in ("AND", "PLUS") or tokens[0].said in _ANOTHER
        adds = self.entries or tokens[0].said in _ANOTHER
        if self.verb in _DEEDS or self.owed or (adds and counted):
            raise Unplaced.of(tokens, "how many of what?")
        self.marks.add("COUNT")
        each = any(one.said in ("each", "apiece") for one in tokens)
        for one in self.listed if each else [last]:
            one.wanted = one.wanted._replace(count=number_in(tokens))

    def _tips(self, tokens: list[Token]) -> None:
        if self.verb == "KEEP" and not self.listed and (self.entries or self.earlier):
            raise Unplaced.of(tokens, "name the lance by its wood")
        if self.negated or self.verb == "KEEP":
            return
        last = self._last_ware(tokens)
        self.marks.add("TIP")
        corrected = self.earlier.entries if self.earlier and not self.entries else []
        if sum(x.wanted.kind == "lance" and x.verb != "SELL" for x in corrected) > 1:
            raise Unplaced.of(tokens, "on which lances? Give each its own tip")
        tip, number = _value(tokens, "TIP"), number_in(tokens, or_both=False)
        number = number or sum(one.said == "one without" for one in tokens)
        several = tokens[-1].said == "tips" and last.wanted.count == 1
        if "ORD" in self.marks or (last.verb == "SELL" and (several or not self.listed)):
            raise Unplaced.of(tokens, "on which lances? Give each its own tip")
        if last.wanted.kind != "lance" or (self.owed and self.owed.kind == "BUY"):
            raise Unplaced.of(tokens, "a tip is sold only with its lance")
        if "OTHERS" in kinds(tokens) and last.shares:
            number = last.wanted.count
        bare = [x for x in self.listed if x.wanted.kind == "lance" and x.wanted.tip == ANY_TIP]
        if "ALL" in kinds(tokens) and bare[1:] and number == sum(x.wanted.count for x in bare):
            number = 0  # "all four with steel"
        if number == last.wanted.count == 1 and not last.shares and len(bare) > 1 and self.link:
            raise Unplaced.of(tokens, "on which lance? Give each its own tip")
        more = self.link in ("AND", "PLUS") and (number or tokens[0].before in ("a", "an"))
        counts_tips = any(x.end + 1 == y.start for x, y in pairwise(tokens[:2]))  # "one iron tip"
        differs = last.wanted.tip not in (ANY_TIP, tip) and self.link in ("COMMA", "THEN")
        another = tokens[0].said in _ANOTHER or ((more or differs) and not counts_tips)
        after_one = last.wanted.count == 1 and last in self.listed and not last.shares
        if another and number and after_one:
            wanted = last.wanted._replace(tip=tip, count=number)
            self.entries.append(Entry(last.verb, wanted, tokens))
            return
        if more and last.wanted.count > max(number, 1) and not last.shares:
            raise Unplaced.of(tokens, "on how many lances? Give each its own tip")
        if number and (last.shares or number < last.wanted.count):
            if last not in self.entries:
                raise Unplaced.of(tokens, "that is more tips than lances")
            self.entries[-1:] = last.split(number, tip, tokens)
        elif last.wanted.tip in (ANY_TIP, tip) or not self.entries:
            if number > last.wanted.count or last.shares:
                raise Unplaced.of(tokens, "that is more tips than lances")
            last.wanted = last.wanted._replace(tip=tip)
            self._share_tips(tokens, said_of_all="ALL" in kinds(tokens))
        else:
            raise Unplaced.of(tokens, "a lance has one tip")

    def _share_tips(self, tokens: list[Token], said_of_all: bool) -> None:
        if self.entries and not self.negated:
            alike = (x for x in self.listed or self.entries if x.verb == self.entries[-1].verb)
            share_tip([*alike], tokens, said_of_all)

    def finish(self) -> None:
        if self.owed and not self.owed.value:
            raise Unplaced.of([self.owed], "it names nothing that the market has")


def _is_uncounted(tokens: Sequence[Token]) -> bool:
    return "WOOD" in kinds(tokens) and not number_in(tokens) and tokens[0].before not in ("a", "an")


def _value(tokens: Sequence[Token], kind: str) -> Any:
    return next((one.value for one in tokens if one.kind == kind), None)
