"""Reading the answer to one question, such as which stance to ride in this bout."""

from collections.abc import Iterable, Iterator

from tiltyard.engine.reading.chat import Selection, read_past_chat
from tiltyard.engine.reading.readings import Reading
from tiltyard.engine.reading.tokens import FILLER, IDLE, Unplaced, slips
from tiltyard.engine.reading.versions import versions
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.engine.reading.words import Vocabulary

_IDLE = IDLE - {"OR"}


def answer_in(text: str, options: Iterable[str], label: str) -> tuple[str, tuple[str, ...]]:
    """The one option that a message names, and any slips. If it names none, the text as it is."""
    labels = dict.fromkeys((label, "stance", "bout", "ride"), (FILLER, None))
    named = {option: ("OPTION", option) for option in options}
    tokens = ENGLISH.with_senses(Vocabulary(labels, named, slips={"OPTION"}).tokens(text))
    try:
        answer, selection = read_past_chat(tokens, ENGLISH, _read)
    except Unplaced as error:
        raise error.refusal(text, ()) from None
    return answer or text.rstrip(".!"), slips(text, selection.kept)


def _read(selection: Selection) -> Iterator[Reading[str]]:
    words = [x for last in [*versions(selection)][-1:] for x in last.words if x.kind not in _IDLE]
    if len({one[:2] for one in words}) > 1 or any(one.kind != "OPTION" for one in words):
        raise Unplaced.of(words, "give one answer, for now")
    yield Reading(words[0].value if words else "")
