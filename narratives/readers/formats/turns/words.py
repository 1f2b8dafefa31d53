"""Tell by its words whether a label is a person's name, a note's heading or a piece of speech."""

import re
from functools import lru_cache


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLE = re.compile(
    r"(?:(?:unknown|unidentified|male|female) )?"
    r"(?:doctor|physician|clinician|patient|interviewer|interviewee|participant|researcher"
    r"|experimenter|moderator|facilitator|respondent|nurse|speaker|spk|arzt|\u00e4rztin|patientin"
    r"|sprecher(?:in)?|spreker|orador|hablante|paciente|locuteur|intervenant|m\u00e9decin)"
    r"(?:[ _#-]?(?:\d{1,9}|\?)|[ _][a-z])?|dr\.?(?: .+|\d*)",
    re.IGNORECASE,
)
_PARTICLES = _word_set("al bin da de del della den der di du el la le of ten ter van von y")
# Words of a sentence, as in "My guess is: eczema".
_SPOKEN = _word_set(
    """a about actually again all also an and anyway are around as at be because but by first for
    from had has have he her here his hmm however i if in is it it's like maybe my no not now oh ok
    okay on or our overall right said say says second see she so sure thanks that that's the then
    there there's these they think third this to uh um until was we well were what which with yeah
    yes you your honestly basically finally firstly secondly lastly importantly clinically"""
)
# The last word of a heading: "Family history", "Differential diagnosis".
_HEADING_ENDS = _word_set(
    """allergies answer appearance assessment certainty colour color comment comments complaint
    complaints conclusion confidence configuration course description diagnoses diagnosis
    differential differentials distribution duration exam examination features finding findings
    history illness impression instructions investigations lesion lesions location management
    medication medications morphology observation observations plan prognosis reasoning
    recommendation recommendations result results signs site size summary symptom symptoms systems
    tests therapy treatment anamnese befund diagnose diagnostic diagn\u00f3stico therapie"""
)
_HEADINGS = _HEADING_ENDS | _word_set(
    """age assessment&plan a/p background biopsy border borders bp case cc date ddx dermoscopy dob
    dx edge example fh follow-up gender histology hpi hx ice image imp itch itching labs meds name
    nb note notes objective onset pain photo pmh pmhx pulse rash ros rx scale scaling sex shape
    skin slide step subjective surface temperature texture time title trial tx vitals
    weight bleeding crust crusting erythema fever pruritus swelling ulceration"""
)
_EVENT = re.compile(
    r"music|applause|laugh\w*|cough\w*|sigh\w*|pause|silence|noise|inaudible|unintelligible"
    r"|indistinct|unclear|crosstalk|blank_audio|speaker_turn|sound",
    re.IGNORECASE,
)
ANSWER = re.compile(
    r"(?:yes|no|y|n|none|nil|never|not \w+|denie[sd]|neg(?:ative)?|pos(?:itive)?|absent|present"
    r"|normal|abnormal|unknown|n/a|mild|moderate|severe|true|false|ja|nein|nee|oui|non|s\u00ed"
    r"|\(?[-+\u2212\u2013]{1,3}(?:ve)?\)?)(?!\w)",
    re.IGNORECASE,
)
_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
DATE = re.compile(
    rf"\b(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?/\d\d?(?= \d\d?:)"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th|\.)? {_MONTH})(?!\w)",
    re.IGNORECASE,
)
# What a meeting's guests add to their names: (she/her), | Ward 4, - Dermatology.
_ADDITION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\|.*| [-\u2013\u2014/@] .*")


def is_role(name: str) -> bool:
    """Whether it is a part in a conversation: Doctor, Dr Lee, SPEAKER_01."""
    return bool(_ROLE.fullmatch(name)) and (name[:2].lower() != "dr" or may_be_name(name))


@lru_cache(maxsize=4096)
def may_be_name(name: str) -> bool:
    """Whether somebody might be called so, in whatever letter case."""
    words = _words(name)
    if not 0 < len(words) <= 7 or not any(map(str.isalnum, name)) or is_heading(name):
        return False
    if "\t" in name or name.count("(") != name.count(")") or name.count("[") != name.count("]"):
        return False
    if DATE.search(name) or _EVENT.fullmatch(name) or re.search(r"[?!]|[a-z]{5}\.(?: |$)", name):
        return bool(_ROLE.fullmatch(name)) and name.endswith(" ?")
    if len(words) == 1:
        return len(name) == 1 or words[0].lower() not in _SPOKEN
    return not any(word in _SPOKEN for word in words) and words[0] != "I"


@lru_cache(maxsize=4096)
def looks_like_name(name: str) -> bool:
    """Whether it is written as names are: with capitals, or as a number or an address."""
    capitals = all(not word.islower() or word in _PARTICLES or "@" in word for word in _words(name))
    closed = re.search(r"[a-z]{3}\.$|[,;\u2026\u3002]$", name) or ANSWER.fullmatch(name.rstrip("."))
    return is_role(name) or (capitals and not closed and may_be_name(name))


def is_full_name(name: str) -> bool:
    """Whether it is written as a first name and a surname."""
    return looks_like_name(name) and sum(word.istitle() for word in _words(name)) > 1


def is_heading(name: str) -> bool:
    """Whether it heads a part of a clinical note, or a field of a form."""
    words = [word for word in _words(name.lower()) if not word.lstrip("#").isdigit()]
    return bool(words) and ("".join(words) in _HEADINGS or words[-1] in _HEADING_ENDS)


def _words(name: str) -> list[str]:
    return _ADDITION.sub(" ", name).replace(",", " ").split()
