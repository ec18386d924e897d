"""Telling names and sentences from other text."""

import re

from tiltyard.text import without_brackets

WORD = r"[A-Z\u00c0-\u00de\u0100-\u042f][\w'-]{0,30}"
_SMALL = "(?:the|of|de|du|la|le|van|von|der|ap|ab|ferch|mac|al)"
NAME_WORDS = rf"{WORD}(?: (?:{_SMALL} ){{0,2}}[\"\u201c]?{WORD}[\"\u201d]?(?![\w:])){{0,5}}"
_SMALL_WORDS = {"the", "of", "de", "du", "la", "le", "van", "von", "der", "and", "a", "with"}
_TAGS = r"[bius*]|colou?r|size|font|center|left|right|quote|spoiler|code|list|li|indent|hr"
TAG = rf"\[/?(?i:{_TAGS})(?:[= ][^\[\]]*)?\]"


def unmarked(text: str) -> str:
    return re.sub(TAG, "", text).replace("**", "").strip(" *_`")


def is_sentence(value: str) -> bool:
    text = without_brackets(unmarked(value))
    words = (text.lower() if text.isupper() else text).split()
    plain = [word for word in words if word[0].islower() and word not in _SMALL_WORDS]
    if len(words) < 4 or re.match(r"[+-]?[0-9]", text):
        return False
    return len(plain) >= 8 or (len(plain) >= 2 and text.endswith((".", "!", "?")))
