"""Terms that explain themselves where they stand."""

from markupsafe import Markup

MEANINGS = {
    "95% interval": "The range of values that agree with the data. A wide one is little evidence.",
    "adjusted p": "The chance of a difference this large if the groups did not really differ, "
    "allowing for all the differences that were tested. Under 0.05 counts as a finding.",
    "kappa": "Agreement between two codings beyond what chance gives: 0 is chance and 1 is "
    "perfect. Many journals ask for 0.7 or more.",
    "odds ratio": "The odds in the second group over those in the first. 1 is no difference.",
    "p": "The chance of a difference this large if there were really none. Under 0.05 counts as "
    "a finding.",
}


def explained(term: str, meaning: str | None = None) -> Markup:
    """A term that shows its meaning when pointed at, touched or focused, and at the end of a print.

    Without a `meaning`, it is one of `MEANINGS`.
    """
    return Markup('<dfn tabindex="0" data-tip="{}">{}</dfn>').format(
        meaning or MEANINGS[term.lower()], term
    )
