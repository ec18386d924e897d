"""A knight's kit as a sheet tells it: in lists and sentences, with prices and horses' names."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Kind, Listed
from tiltyard.rulesets.kingdom.house import House, Traits
from tiltyard.rulesets.kingdom.knight import STATS
from tiltyard.sheets.words import WORD
from tiltyard.text import closest, fold, look_up, quote, without_brackets

_COUNTS = {"one": 1, "single": 1, "two": 2, "pair": 2, "couple": 2, "brace": 2, "twin": 2}
_COUNTS |= {"three": 3, "trio": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
_TIMES = "[x\u00d7*]"
_COUNT = (
    rf"(?i)(?<![a-z]){_TIMES} ?([0-9]{{1,4}})\b|\b([0-9]{{1,4}}) ?{_TIMES}(?![a-z])"
    rf"|(?<![\w+-])([0-9]{{1,2}})(?!\w)|\b({'|'.join(_COUNTS)})\b"
)
_ONLY_A_COUNT = rf" ?\((?:{_TIMES} ?[0-9]|[0-9] ?{_TIMES})\)\W*"
_TRAITS = "|".join((*Traits.model_fields, "vs", "unseat", "end", "bal", "prot", "mus"))
_EFFECT = (
    rf"(?i)(?<!\w)[+-]?[0-9]+ (?:to )?(?:endurance|protection|vs\b(?:\.? unseating(?: rolls?)?)?)"
    rf"|[+-][0-9]+ (?:to )?(?:{_TRAITS})\w*"
    rf"|\b(?:(?:{_TRAITS}):? [+-]|(?:endurance|protection|end|prot):? )[0-9]+"
)
_PRICE = r"(?i)(?<![\w\u00d7*])(?<!\bx )(?:[0-9],)?[0-9]{2,6}(?![0-9x])(?: ?(?:ducats?|d|g|gp)\b)?"
_PET_NAME = (
    r"[\"\u201c][^\"\u201c\u201d]{1,30}[\"\u201d]"
    r"|\b(?:named|called|name of|[Nn]ame:|name is) (?:[A-Z][\w']* ?)+"
)
_CLAUSE = (
    rf"(?i)(?:[;,&|]|\. |(?<!\bw)/|\+(?! ?[0-9])|\+(?= [1-9]x? (?!to |{_TRAITS})[a-z])"
    r"|\b(?:and|plus|then|but)\b)(?![^()]*\))"
)
_SENTENCE = r"(?<=[.!?;])[\"\u201d]? |\bbut\b|, so |, and (?=(?:the|his|her|s?he|I)\b)"
_WISHED = (
    r"\b(?:instead of|rather than|would|wish(?:list)?|wanted|later|sold|hop(?:e|ing)|considered"
    r"|thought|nearly|almost|saving|maybe|might|upgrade|afford|liked|eyeing|next time"
    r"|tempted|skip(?:ped|ping)?|dreams?|someday|one day|used to|no room|swapped out|dropped"
    r"|plan(?:ning)? to|replac(?:es|ing))\b"
)
_NOT_OWNED = (
    rf"(?i){_WISHED}|n't\b"
    r"|\b(?:not|never|if|should|your|could|(?<!than )(?<!at )once|lost|broke|against)\b"
)
_SO_MANY = (
    rf"(?i)\b(?:bought|have|got) (?:[2-9]|{'|'.join(_COUNTS)})\b|\b(?:plus|and) an?(?:other| spare)"
    rf"|\b(?:[1-9]|{'|'.join(_COUNTS)}) (?:more|extra)\b"
)
_SPARES = (  # after a list's one lance
    rf"(?i)(?:[,;+&(]| and| plus)(?:[ +]|and|plus)*(?:(an?|[1-9]|{'|'.join(_COUNTS)}) spares?"
    r"|(?:(?<=[+&] )|(?<=\+)|(?<=and )|(?<=plus ))spare)(?: lances?)?[).]*$"
)
_TOTAL = rf"^[0-9] total\b|^[a-z ]*\b(?:[2-9]|{'|'.join(_COUNTS)}) lances[a-z ]*:(?= [a-z])"
_NO_TIP = r"(?i)\b(?:no|w/o|without(?: an?)?) tips?\b|\b(?:untipped|tipless|plain|bare|none)\b"
_SO_MANY_TIPS = rf"(?i)\W*(?:[0-9] ?{_TIMES}?|{'|'.join(_COUNTS)}) \w+[ -]tips?\b"
_STAT = rf"(?i)\b(?:{'|'.join(STATS)}):? [0-9]\b(?![^()]*\))"
_FILLER = (
    r"(?i)\b(?:with|w|1?x1?|an?|the|of|on|them|it|is|are|has|both|each|all|other|first|second|tips?|tipped"
    r"|lances?|spares?|main|backup|as|for|at|ea|apiece|total|qty|quantity|one|without"
    r"|its|last|former|latter|capped|headed|shod|in|cost|price|bonus)\b|[\W0-9]"
)
_ANY_LANCE = (
    r"(?i)\b(?:oak|pine|spare|another|second|extra|more|same|tipped) lances?\b"
    r"|^\W*(?:[0-9]x? )?[\w-]+ lances?\W*[0-9]*\W*$"
    r"|^\W*(?:another(?: one)?|(?:the )?same again|ditto|an? \w+ (?:just )?like it)[\W0-9]*$"
)
_ONE_ITEM = r"\W*(?:[0-9]x? )?([A-Za-z][A-Za-z -]{3,14}[a-z])(?: x[0-9])?[\W0-9]*"
_WOOD_AS_ADJECTIVE = (  # "a spruce young man"
    r"\ban? (?!\w+ (?:oak|pine)\b)[a-z]+"
    r" (?!lance|one|spare|backup|tip|iron|steel|(?:with|w|as|for|in|at|to|x.?)\b)[a-z]+"
    r"(?!.*lance)"
)
_PLAIN_WORDS = ("war", "plain", "champion", "courier", "bruiser", "hide", "chain", "scale", "plate")
_PET_AND_BREED = r"[\W]*(?:[A-Z][\w']*\W{1,2}){1,2}\((?:an? )?([\w ]+?)(?: horse)?\)[\W0-9]*"
_BOUGHT = r"\b(?:[Aa]n?|the|[Mm]y|[Hh]is|[Hh]er|buys?|bought) $"
_KEPT = r"(?i)\b(?:his|her|my)(?: [a-z]+)? $"
_HORSE = r"(?:horse|steed|mount|stallion|mare|gelding|charger)"
_LEFTOVER = (
    r"(?i)(?<![0-9,])(-?[0-9][0-9,]*) ?(?:ducats?|d|coins?|gold)? "
    r"(?:left|remain|to spare|unspent|(?:over|spare)\b(?! ?\w))"
    r"|(?:leaves|leaving|left with)(?: \w+)?(?: with)? ([0-9][0-9,]*)"
)


def _any_of(names: Iterable[str]) -> str:
    """A pattern for names, however they are spaced or hyphenated."""
    longest_first = sorted(names, key=len, reverse=True)
    return "|".join("[ -]?".join(map(re.escape, fold(name))) for name in longest_first) or "$^"


def _less(text: str, *patterns: str) -> str:
    for pattern in patterns:
        text = re.sub(pattern, " ", text)
    return text


def _count_in(word: str) -> int:
    """Such as "2" or "two". An article is one."""
    return int(word) if word.isdigit() else _COUNTS.get(word, 1)


def _claims(clause: str) -> str:
    return ", ".join(one for one in re.findall(r"\(([^()]*)\)", clause) if re.search(_EFFECT, one))


def _spellings(names: Iterable[str], *endings: str) -> dict[str, str]:
    """Each name, also without such an ending as "Armor"."""
    shorter = {fold(name).removesuffix(end): name for name in names for end in endings}
    return {key: name for key, name in shorter.items() if key} | {fold(one): one for one in names}


def _proper_names(house: House, woods: Mapping[str, str]) -> str:
    """A pattern for words that name no gear here: "Sir Spruce", "of Dubar", "a Tunian knight"."""
    lands = _any_of(one for one in house.homelands if fold(one) in woods)
    goes_on = r" ?(?:wood|lance|x ?[0-9]|[(-] ?[0-9])| (?:with|w|as|for|at|steel|iron)\b"
    return (
        rf"\b(?:Sir|Ser|Dame|Lady)(?: {WORD}){{1,3}}(?! ?lance)"
        rf"|\b(?!Lance|Pair){WORD}(?: of (?i:(?:{lands})\b(?! wood| lance))|(?= of {WORD}))"
        rf"|(?i:(?:^|(?<!pair )\b(?:of|from|in|(?:home)?land\W?) )(?:{lands})\b(?!{goes_on}))"
        r"|\b[A-Z][a-z]+an(?= (?:knight|lord|lady|noble|by birth|born|blood|family|village))"
    )


class Kit:
    def __init__(self, house: House) -> None:
        self.house = house
        woods = _spellings(house.woods, "wood")
        for name in house.woods:  # "Krinean" will do, and "Common" won't
            first = name.split()[0]
            if sum(other.startswith(first) for other in house.woods) == 1:
                woods.setdefault(fold(first), name)
        self.names: dict[Kind, dict[str, str]] = {
            "lance": woods,
            "armour": _spellings(house.armours, "armor", "mail"),
            "steed": _spellings(house.steeds),
        }
        self.patterns = {
            kind: rf"(?i)(?<![a-z])({_any_of(names)})(?={_HORSE}|s?\b)"
            for kind, names in self.names.items()
        }
        self.tip = rf"(?i)\b({_any_of(house.tips)})(?=tip|\b)"
        self.the_wood = rf"\bthe (?:{_any_of(woods)})"
        self.proper_name = _proper_names(house, woods)
        self.artifact = rf"(?i)\b(?:{'|'.join(map(re.escape, house.artifacts)) or '$^'})"

    def _named(self, kind: Kind, text: str) -> list[str]:
        found = (self.names[kind].get(fold(one)) for one in re.findall(self.patterns[kind], text))
        return list(dict.fromkeys(filter(None, found)))

    def lance_parts(self, text: str) -> list[tuple[str, int]]:
        """The woods that a text names, and the tips beside them, with their prices."""
        text = _less(text, self.proper_name, rf"(?i)(?:{_WISHED})[^.;]*")
        woods = [(name, self.house.woods[name].price) for name in self._named("lance", text)]
        tips = {*map(fold, re.findall(self.tip, text))} if woods else ()
        return woods + [(x, tip.price) for x, tip in self.house.tips.items() if fold(x) in tips]

    def _as_it_stands(self, kind: Kind, text: str) -> str:
        """Without what it was, as in "Hide -> Chainmail", or what it may become."""
        change = re.fullmatch(r"[^,;()]*[-=]> (([^,;]*).*)", text)
        text = change[1] if change and self._named(kind, change[2]) else text
        return re.sub(r"(?i)[,;] (?:will|might|may|hoping to) [^,;]*$", "", text)

    def read_item(self, kind: Kind, text: str) -> Listed:
        """An armour or a steed, among whatever else is said of it."""
        text = self._as_it_stands(kind, text)
        unnamed = re.sub(_PET_NAME, " ", text)
        named = self._named(kind, unnamed)
        if len(named) > 1:
            marked = re.findall(rf"(?i)(\w+) {_HORSE}", without_brackets(unnamed))
            named = self._named(kind, " ".join(marked)) or self._outside_remarks(kind, unnamed)
        if len(named) > 1:
            raise Refused(f"{quote(text)} could be {named[0]} or {named[1]}; say which")
        if fold(without_brackets(unnamed)).removesuffix("armor").removesuffix("armour") == "plate":
            raise Refused(f"{quote(text)} could be more than one armour; give its whole name")
        if not named or re.search(_NOT_OWNED, without_brackets(unnamed)):
            return gear.read_item(self.house, kind, text)
        return Listed(gear.Ware(kind, named[0]), 1, ", ".join(re.findall(r"\(([^()]*)\)", text)))

    def _outside_remarks(self, kind: Kind, text: str) -> list[str]:
        """A long remark may name what was not bought. "Champion (Courier)" stays in doubt."""
        return self._named(kind, re.sub(r"\((?:[^() ]+ ){2}[^()]*\)|\(was [^()]*\)", "", text))

    def read_lances(self, text: str) -> list[Listed]:
        spares = re.search(_SPARES, text)
        if not spares or re.search(_SPARES, text[: spares.start()]):
            return self._read_lances(text)
        first, *others = listed = self._read_lances(text[: spares.start()])
        count = _count_in((spares[1] or "a").lower())
        if first.number == 1 and not (others or first.ware.lance.tip):
            return [first._replace(number=1 + count)]
        if count < sum(one.number for one in listed) and not re.search(r"[+&]|and|plus", spares[0]):
            return listed  # "2 Teak (one spare)"
        raise Refused(f"{quote(spares[0].strip(' ,;()'))} is unclear; give each its wood and tip")

    def _read_lances(self, text: str) -> list[Listed]:
        entries = self._lances(self._as_it_stands("lance", text)) if len(text) < 2000 else None
        try:
            return gear.read_lances(self.house, "; ".join(entries) if entries else text)
        except Refused as error:
            if entries or len(without_brackets(text).split()) < 7 or "did you" in error.args[-1]:
                raise
        raise Refused(f'{quote(text)} is unclear; write such as "Teak with Iron Tip, 2x Spruce"')

    def _lances(self, text: str) -> list[str] | None:
        """Each lance in plain words, or None if any of the text is not understood."""
        lances: list[_Lances] = []
        text = re.sub(
            rf"(?i)\((?:\w+ )?((?:on|for) {self.the_wood}[a-z ]*)\)|{_TOTAL}", r"\1", text
        )
        for clause in filter(fold, re.split(_CLAUSE, text.replace("[", "(").replace("]", ")"))):
            remarks = re.findall(r"\(([^()]*)\)", clause)
            woods = self._named("lance", without_brackets(clause))
            details = [without_brackets(clause)]
            details += [
                part for one in remarks for part in re.split("[,;]", one) if self._is_detail(part)
            ]
            for one in remarks:
                is_more = {*self._named("lance", one)} - {*woods} or re.search(_SO_MANY, one)
                if woods and is_more and not re.search(f"{_NOT_OWNED}|was |than ", one):
                    raise Refused(f"{quote(one)} is unclear; list each lance outside the brackets")
            if len(woods) > 1 or re.search(_NOT_OWNED, details[0]):
                return None
            # "The teak" and "the first" speak of a lance that is listed already.
            is_again = re.search(f"(?i){self.the_wood}", clause)
            meant = [one for one in lances if is_again and [one.wood] == woods]
            meant += lances[
                : bool(re.search(r"(?i)\bthe (?:first|former)\b", clause) and not woods)
            ]
            if meant:
                woods = []
            elif woods:
                lances.append(_Lances(woods[0], _claims(clause)))
            elif (
                not lances
                or not self._is_detail(details[0])
                or any(re.search(self.tip, one) for one in remarks if not self._is_detail(one))
            ):
                return None
            for at, detail in enumerate(details):
                words, last = _less(detail, _EFFECT, _PRICE), (meant or lances[-1:])[0]
                if not (woods or at) and last.count > 1 and self._is_one_tip(clause):
                    words = f"one {words}"
                if not self._add(lances, last, words, bool(woods) and not at):
                    return None
        # "Teak and Spruce lances" are one of each, but how many are "Spruce lances"?
        is_many = re.search(rf"(?i)lance\b.*{self.patterns['lance'][4:]} lances", text)
        if is_many and not any(one.count > 1 for one in lances):
            return None
        if len(lances) == 1 and not re.search(_COUNT, _less(text, _EFFECT, _PRICE)):
            lances[0].count = self._count_by_price(lances[0], text)
        return [str(one) for one in lances]

    def _count_by_price(self, lances: "_Lances", text: str) -> int:
        """With no count, "Teak lances (200)" are two, and "Teak lances" may be any number."""
        tip = look_up("tip", lances.tip, self.house.tips) if lances.tip else None
        each = gear.list_price(self.house, gear.Ware("lance", lances.wood, tip))
        paid = [int(re.sub(r"\D", "", one)) for one in re.findall(_PRICE, _less(text, _EFFECT))]
        counts = {price // each for price in paid if each and price % each == 0}
        is_plural = bool(re.search(r"(?i)\w lances\b", without_brackets(text)))
        if is_plural and len(counts) == 1 and not re.search(r"(?i)\b(?:each|ea|apiece)\b", text):
            return counts.pop()
        if is_plural or min(counts, default=1) > 1:
            raise Refused(f'{quote(text)} is unclear; say how many, as in "2x {lances.wood}"')
        return 1

    def _is_one_tip(self, clause: str) -> bool:
        """Whether its price shows that one was bought, as in "Iron tip (50)"."""
        prices = (fold(f"{name} tip {tip.price}") for name, tip in self.house.tips.items())
        return "+" not in clause and fold(clause) in prices

    def _is_detail(self, text: str) -> bool:
        """Whether it only gives a count, a tip, a price or an effect."""
        if re.match(r" ?(?:whose|its|shod|capped|tipped|\w+ at its) ", text) and re.search(
            self.tip, text
        ):
            return True
        return not _less(text, _NO_TIP, _EFFECT, _PRICE, _COUNT, self.tip, _FILLER).strip()

    def _add(self, lances: list["_Lances"], last: "_Lances", words: str, names_wood: bool) -> bool:
        """Give the last lance named its count and its tip. False if that can't be done."""
        if tips := re.findall(self.tip, words):
            words = re.sub(r"(?i)\bthe (?:first|second|last)\b(?! two)", "one", words)
        said = [next(filter(None, one)).lower() for one in re.findall(_COUNT, words)]
        counts = [_count_in(one) for one in said]
        is_bare = bool(re.search(_NO_TIP, words))
        if len(tips) > 1 or (not tips and re.search("(?i)tip", re.sub(_NO_TIP, "", words))):
            return False
        if names_wood:
            if len(counts) > 1 or re.search(r"(?i)\b(?:some|several|few|dozen)\b", words):
                return False
            last.count = counts[0] if counts else 1
        elif counts and last.count > counts[0] and (tips or is_bare) and not last.tip:
            # "two Teak, one with an iron tip"
            lances.append(_Lances(last.wood, "", last.count - counts[0]))
            last.count = counts[0]
            if tips:
                last.tip = tips[0]
            return True
        elif counts and last.count == 1 < counts[0] and re.match(_SO_MANY_TIPS, words):
            if counts[0] != sum(one.count for one in lances if not one.tip):
                return False
            words += " all"
        elif counts and last.count == 1 and not (tips and said[0] == "one"):
            if re.search(r"(?i)\b(?:spare|backup|lance)", words):
                return False  # of which wood?
            last.count = counts[0]
        elif counts and counts[0] != last.count:
            return False
        elif not (tips or counts or is_bare) and re.search(
            r"(?i)\b(?:an?|the) (?:spare|second|backup)", words
        ):
            return not without_brackets(words).strip().lower().startswith("a ")
        if last.tip and (fold(last.tip) != fold(tips[0]) if tips else "none" in words.lower()):
            return False
        if tips:
            is_shared = last.count == 1 and re.search(r"(?i)\btips\b|\b(?:both|each)\b", words)
            for one in lances if is_shared or re.search(r"(?i)\ball\b", words) else [last]:
                one.tip = one.tip or tips[0]
        return True

    def spot(self, text: str) -> tuple[list[tuple[str, str]], str]:
        """The kit that a text names without labels, and the text without that kit's effects."""
        found: list[tuple[str, str]] = []
        lances: list[str] = []
        is_lance = is_owned = False
        for sentence in re.split(_SENTENCE, re.sub(_STAT, ",", _less(text, self.proper_name))):
            is_owned = not sentence.endswith("?")
            for clause in filter(fold, re.split(_CLAUSE, sentence)):
                if denial := re.search(_NOT_OWNED, without_brackets(clause)):
                    clause = without_brackets(clause)[: denial.start()]
                words = without_brackets(re.sub(_PET_NAME, " ", clause)) if is_owned else ""
                is_owned = is_owned and not denial
                others = self._items(words, clause)
                found += others
                goes_on = is_lance and bool(words or re.fullmatch(_ONLY_A_COUNT, clause))
                is_lance = self._is_lance(words) or (goes_on and self._is_detail(words))
                if is_lance:
                    items = (self.patterns["armour"], self.patterns["steed"]) if others else ()
                    lances.append(_less(clause, *items).strip(" .").removeprefix("- "))
        if lances:
            found.append(("Lances", ", ".join(lances)))
        rest = re.sub(_EFFECT, " ", text) if found else text
        if left := re.search(_LEFTOVER, text):
            found.append(("Leftover Coinage", (left[1] or left[2]).rstrip(",")))
        return found, rest

    def _is_lance(self, words: str) -> bool:
        if self._named("lance", re.sub(_WOOD_AS_ADJECTIVE, "", words)):
            return True
        # One whose wood is unknown must be refused, and not lost.
        if (item := re.fullmatch(_ONE_ITEM, words)) and closest(item[1], self.house.woods, 0.8):
            return fold(item[1]) not in map(fold, self.house.homelands)
        is_named = re.search(_ANY_LANCE, words) or (
            re.search(self.tip, words) and "tip" in words.lower()
        )
        return bool(is_named) and not re.match(r"(?i)\W*(?:his|her|my|the|no) lance", words)

    def _items(self, words: str, clause: str) -> list[tuple[str, str]]:
        """Many of their names are plain words, which count only where they must be gear."""
        found = [("Magical Items", one) for one in re.findall(self.artifact, words)]
        kinds: tuple[tuple[Kind, str, str, str], ...] = (
            ("armour", "Armor", r"armou?r|mail", r"wears?|wearing|clad in|in"),
            ("steed", "Horse", _HORSE, r"rides?|riding|astride|atop|sits?|mounts|on"),
        )
        for kind, label, noun, verb in kinds:
            for one in islice(re.finditer(self.patterns[kind], words), 5):
                before, after = words[: one.start()][-60:], words[one.end() :][:60]
                is_marked = re.match(rf"(?i) ?(?:{noun}|s?he (?:{verb})\b)", after) or re.search(
                    rf"(?i)(?:\b(?:{verb})|{noun}(?: is|:| -)?|,)"
                    r"(?: an?| his| her| my)?(?: [a-z]+)? $",
                    before,
                )
                is_adjective = one[0] in ("plain", "war") and re.match(rf" (?!{noun})[a-z]", after)
                is_alone = not _less(f"{before} {after}", _EFFECT, _PRICE, _FILLER).strip()
                is_rare = fold(one[0]) not in _PLAIN_WORDS
                is_rare = is_rare and (kind == "armour" or not before.istitle())
                is_noun = one[0].istitle() and not re.match(r" (?:of|[A-Z])", after)
                is_noun &= not (re.search("(?<!take )the $", before) and words.count(" ") > 3)
                is_bought = is_noun and re.search(_BOUGHT, before)
                is_kept = re.search(_KEPT, before) and re.match(r" [A-Z]|\W*$", after)
                is_pet = is_kept or re.search(rf"{one[0]},? (?:named|called)", clause)
                is_gear = (
                    is_marked or is_alone or is_rare or is_bought or (kind == "steed" and is_pet)
                )
                if is_gear and not is_adjective:
                    found.append((label, f"{one[0]} ({_claims(clause)})".removesuffix(" ()")))
        pet = re.fullmatch(_PET_AND_BREED, clause) if words and not found else None
        if pet and fold(pet[1]) in self.names["steed"]:
            found.append(("Horse", pet[1]))
        return found


class _Lances:
    """So many of one kind, while their count and tip are being read."""

    def __init__(self, wood: str, claims: str, count: int = 1) -> None:
        self.wood, self.claims, self.count = wood, claims, count
        self.tip = ""

    def __str__(self) -> str:
        tip = f" with {self.tip} tip" if self.tip else ""
        claims = re.sub(r"(?i)[\w-]+[ -]tip\w*", "", self.claims)
        return f"{self.count}x {self.wood}{tip} ({claims})"
