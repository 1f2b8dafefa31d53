"""Minus signs that deny a finding: "itch (-)", "(-) fever", "scale-, crust+", "-ve".

A hyphen also ends a fragment ("pap-") and starts a bullet, so a bare one is a sign only among
other signs. Each is replaced by a mark of the same length, so the words keep their places.
"""

import re

# Private-use characters: a sign that follows its finding, one that leads it, and "-ve"'s hyphen.
AFTER, BEFORE, NEGATIVE = "\ue000", "\ue001", "\ue002"

_MINUS = r"[-\u2212\u2013]"
_END = r"(?= {0,3}(?:[,;.\r\n]|$))"
_BRACKETED = re.compile(rf"[(\[] ?(?:({_MINUS})|\+{{1,3}}) ?[)\]]")
_VE = re.compile(rf"{_MINUS}(?=ve\b)(?<!\b[Ww]e.)(?<!\b[Ii].)", re.IGNORECASE)
_ANSWER = re.compile(rf"(?<=\w)(?:: {{1,9}}| ?= ?|:?\t){_MINUS}{_END}")
_PLUS = re.compile(rf"[^\W\d](?:: )? ?\+{{1,3}}{_END}|\(\+\)|[+-]ve\b|[,:;] \+ ?[^\W\d]")
# An item of a few words, then the sign; what is said next must not finish the word: "pap-, papule".
_ITEM = re.compile(
    rf"(?:^|(?<=[,;.:+\n])) ?(?:[^\W\d]+ ){{0,2}}([^\W\d]{{2}})[^\W\d]+ ?({_MINUS}){_END}"
    r"(?![,. ]{1,3}(?:\w+,? ){0,2}\1)",
    re.IGNORECASE,
)
_ONLY_ITEMS = re.compile(rf"(?:(?:[^\W\d]+ ){{0,2}}[^\W\d]{{4,}} ?{_MINUS}(?:[,;.]\s*|\n|$)){{2,}}")
_LEADING = re.compile(rf"(?<=[,:;] ){_MINUS}(?= ?[^\W\d]{{3}})(?!ve\b)")
_STRETCH = re.compile(r"[^,;.:\n]+")
_ANY = re.compile(rf"{_MINUS}(?:\W|$|[vV][eE]\b|(?<!\w.))")


def has_plus(text: str) -> bool:
    """Whether a text affirms a finding with a sign, so that its hyphens may be signs too."""
    return ("+" in text or "-ve" in text) and _PLUS.search(text) is not None


def mark_signs(text: str, among_signs: bool) -> str:
    """The text with a mark in place of each sign that denies."""
    if not _ANY.search(text):
        return text
    if _BRACKETED.search(text):
        text = _STRETCH.sub(_mark_brackets, text)
    if ":" in text or "=" in text or "\t" in text:
        text = _ANSWER.sub(lambda sign: AFTER.ljust(len(sign[0])), text)
    text = _VE.sub(NEGATIVE, text)
    if among_signs or _ONLY_ITEMS.fullmatch(text):
        text = _ITEM.sub(lambda item: item[0][:-1] + AFTER, text)
    return _LEADING.sub(BEFORE, text) if among_signs and re.search(r"[,:;] \+ ?\w", text) else text


def _mark_brackets(stretch: re.Match[str]) -> str:
    """In "(+) cough (-) fever" the first sign shows that they all lead their findings."""
    text = stretch[0]
    first = _BRACKETED.match(text, len(text) - len(text.lstrip()))
    mark = BEFORE if first and text[first.end() :].strip() else AFTER
    # A comma takes the place of the bracket, to part the findings.
    return _BRACKETED.sub(
        lambda sign: ((f",{mark}" if mark == BEFORE else f"{mark},") if sign[1] else ",").ljust(
            len(sign[0])
        ),
        text,
    )
