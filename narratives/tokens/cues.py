"""The wording of negation: its cues, and what may stand between a cue and its concept.

The patterns are matched against lower-case words, each followed by one space, with "n't" read as
"not". They list what negation does reach across, so that "do not scratch the rash", "not only
scale" and "cannot rule out melanoma" negate nothing without having to be named.
"""

import re

from narratives.tokens.english import word_set


def _any(options: str) -> str:
    """A pattern for one of some phrases, which are parted by commas."""
    phrases = sorted((" ".join(p.split()) for p in options.split(",")), key=len, reverse=True)
    return f"(?:(?:{'|'.join(phrases)}) )"


_DEGREE = _any(
    """really, very, particularly, especially, actually, currently, overly, terribly, too, at all,
    all that, even, also, yet, ever, significantly, visibly, noticeably, truly, usually, typically,
    generally, normally, (?:100|a hundred|one hundred)(?= percent )"""
)
_EVIDENCE = (
    _any("evidence, signs?, features?, history, findings?, hint, suggestion, case, kind, type")
    + _any("of, for, to suggest, suggestive of, consistent with")
    + "|"
    + _any("need for, need of, indication for, concern for, suspicion (?:of|for), sort of")
)
_QUALIFIER = _any(
    """obvious, apparent, evident, significant, real, true, clear, definite, other, further, more,
    new, overt, frank, gross, prior, previous, recent, known, active, visible, actual, much, such,
    associated, accompanying, overlying, underlying, surrounding, secondary"""
)
_NOUN_START = rf"{_any('a, an, any')}?(?:{_QUALIFIER}*(?:{_EVIDENCE}){_any('a, an, any')}?)?"
_NOUN_START += f"{_QUALIFIER}*"
_BE = _any("is, are, was, were, has, have, looks? like, would be, could be")
_THAT_IT_IS = (
    f"(?:that )?(?:{_any('it, this, that, there, these, they, he, she, you')}{_BE}"
    "|(?:it|that|there)'s |they're |its |i see |(?:we|you) need )?"
)
_SHOWS = _any(
    """be, been, see, seen, seeing, appreciate, notice, noticed, find, found, detect, have, has,
    had, having, got, show, shows, showing, reveal, report, reports, experienced?, experiencing,
    need, require, recommend, suggest, advise, use, using, do, represent, involve, involving"""
)
_RESEMBLES = _any(
    """(?:look|looks|looking|seem|seems|appear|appears|sound|sounds|feel|feels)
    (?:like|to be|to have), look, seem, appear, feel, resemble, fit with, fit,
    (?:consistent|compatible|associated) with, accompanied by,
    (?:typical|suggestive|characteristic|indicative) (?:of|for)"""
)
_THINKS = _any("think, believe, suspect, say")

# What may follow "not" or "never", and what may follow "no", "without" and their like.
VERB_BRIDGE = re.compile(
    rf"{_DEGREE}*(?P<verb>{_THINKS}{_THAT_IT_IS}|{_RESEMBLES}|{_SHOWS}(?:{_RESEMBLES})?)?"
    rf"(?P<site>{_any('on, in, over')}(?:the |his |her |your )?)?{_DEGREE}*(?P<noun>{_NOUN_START})"
)
NOUN_BRIDGE = re.compile(rf"(?:longer |the )?{_NOUN_START}")

VERB_CUES = word_set("not never")
NOUN_CUE = re.compile(
    _any(
        """no, without, w o, neither, nor, denies, denied, deny, denying, negative for, absent,
        absence of, lack of, lacks, lack, lacking, free of, free from, devoid of, rules out,
        ruled out, excludes, excluded"""
    )
)
# After these, a list needs no "or" to be denied as a whole.
LIST_CUES = word_set("denies denied deny denying negative")
TRAILING_CUE = re.compile(
    _any("absent, lacking, ruled out, excluded, none")
    + rf"|not {_DEGREE}*(?:been )?"
    + _any(
        """seen, present, noted, evident, visible, apparent, appreciated, observed, identified,
        found, involved, affected, needed, necessary, required, indicated, recommended"""
    )
)
FIRST_WORDS = VERB_CUES | word_set(
    """non no none without w neither nor denies denied deny denying negative absent absence lack
    lacks lacking free devoid rules ruled excludes excluded"""
)

# "With or without scale", "whether or not", "may not be", "not without", and
# "to make sure it is not melanoma" deny nothing.
# The pattern sees the words before a cue, then a bar, then the cue.
CANCELS_CUE = re.compile(
    r"\b(?:with (?:or |and )?\|(?:without|w) |(?:whether or|is or is|why|may|might) \|not "
    r"|(?:(?:make|making|to be) sure|ensure|to (?:check|confirm)|whether|(?:sure|wonder|know) if) "
    r"(?:\S+ ){0,3}\|"
    rf"|(?:not|never) {_DEGREE}*(?:been |be |completely |entirely )*\|(?!no |not |never |non ))"
)
# "No doubt, psoriasis or eczema", "no improvement or worsening": these open no list.
CLOSED_HEADS = word_set(
    """doubt question idea clue wonder matter problem way worries improvement improving improved
    better response responding relief resolution resolving healing"""
)

COPULAS = word_set("is are was were be been seems appears")
AUXILIARIES = COPULAS | word_set(
    """has have can also completely entirely totally notably clearly definitely essentially
    effectively safely already now"""
)
# "Until melanoma is ruled out" does not say that it has been.
CONDITIONS = word_set("if until unless once when before so whether after")
PREPOSITIONS = word_set("on in of over within around at")
DETERMINERS = word_set("the a an this these his her their your")

ADJECTIVE = re.compile(
    r"\w{2,}(?:[^e]ed|ous|ic|al|ar|ive|ish|oid|form|able|ible|ary|ory|(?<!m)ent)"
    r"|\w+(?<!ps)(?<!ph)(?<!ap)(?<!op)(?<!og)(?<!it)(?<!er)(?<!om)(?<!th)(?<!ur)[^aeo]y"
    r"|red|pink|white|yellow|brown|black|blue|purple|gr[ae]y|dark|pale|dry|large|small|big|thick"
    r"|thin|fine|deep|open|severe|mild|acute|tender|painful|oral|skin|flat|discrete|diffuse"
)
