"""The words of negation in German, Spanish, Dutch and French.

Patterns are matched against lower-case words without accents, each followed by one space.
"""

import re
from functools import cache
from typing import NamedTuple

from narratives.tokens.morphemes import fold
from narratives.tokens.negation.passage import any_of


class Wording(NamedTuple):
    """How one language denies a finding."""

    first: frozenset[str]  # the words that a cue on the left can begin with
    ahead: re.Pattern[str]  # denies the phrase after it
    adjacent: re.Pattern[str]  # denies only a term that follows at once
    behind: re.Pattern[str]  # denies the term before it
    unsettled: re.Pattern[str]  # sees the words before a cue, a bar, and the cue
    no: frozenset[str]
    yes: frozenset[str]
    ors: frozenset[str]
    ands: frozenset[str]
    articles: frozenset[str]
    prepositions: frozenset[str]
    of: frozenset[str]  # ties a finding to a word such as "signs"
    closed: frozenset[str]  # "no improvement of the rash" leaves the rash
    verbs: frozenset[str]
    seen: frozenset[str]
    turning: frozenset[str]


def _german() -> dict[str, str]:
    seen = """vorhanden nachweisbar sichtbar erkennbar tastbar feststellbar nachgewiesen
        festgestellt gesehen aufgetreten bekannt"""
    between = any_of(
        """ist, sind, war, waren, wird, werden, wurde, wurden, hat, habe, haben, hatte, liegt,
        liegen, besteht, bestehen, zeigt, zeigen, findet, finden, sich, sehe, sieht, ich, man, er,
        sie, es, das, kann, konnte, hier, auch, aber, sicher, aktuell, derzeit, bisher, jetzt,
        inzwischen, vollständig, komplett"""
    )
    return {
        "first": """kein keine keinem keinen keiner keines keinerlei ohne weder nicht nie niemals
            verneint frei negativ fehlen fehlende fehlender fehlendes""",
        "ahead": any_of(
            """kein(?:e[mnrs]?|erlei)?, ohne, weder, verneint(?: werden| wird)?, frei von,
            negativ (?:für|auf), fehlen (?:von|einer|eines), fehlende[rs]?, nie, niemals,
            nicht (?:nach|wie|an|über|um|unter|typisch für|vereinbar mit)"""
        ),
        "adjacent": r"nicht (?:(?:sehr|mehr|wirklich|besonders|eine?) )*",
        "behind": rf"{between}*(?:(?:nicht|nie|keine?s?) (?:mehr )?"
        rf"(?:$|vor |zu (?:sehen|erkennen|tasten) |{any_of(', '.join(seen.split()))}|und )"
        rf"|{any_of('ausgeschlossen, verneint, negativ, abgeklungen, verschwunden, abgeheilt')}"
        r"(?!werden soll|werden muss)|(?:fehlt|fehlen|frei) $)",
        "unsettled": r"\b(?:mit (?:oder|und) \|ohne|(?:nicht|kaum) \|(?:ohne|frei)"
        r"|(?:bis|ob|wenn|falls|sobald|dass|muss|sollte|soll) (?:\S+ ){0,4}\|$)",
        "no": "nein keine keiner keins kein negativ neg verneint",
        "yes": "ja positiv pos vorhanden",
        "ors": "oder noch bzw",
        "ands": "und sowie",
        "articles": "der die das ein eine einen etwas leichte leichter leichtes deutliche viel",
        "prepositions": """auf für von an am im in bei beim mit nach unter über seit durch wegen
            trotz zu zum zur der des""",
        "of": "auf für von der des",
        "closed": """besserung verbesserung veränderung änderung zunahme abnahme rückgang ursache
            zweifel frage ahnung linderung verschlechterung ansprechen ausschluss""",
        "verbs": f"""ist sind war waren hat habe haben hatte wird wurde besteht bestehen zeigt
            zeigen liegt bleibt klagt berichtet sehe sieht kann könnte {seen}""",
        "seen": seen,
        "turning": """aber sondern jedoch doch allerdings dafür außer nur weil da denn obwohl
            also daher deshalb eher wahrscheinlich vielleicht ich er sie es wir dass
            ausschließen""",
    }


def _spanish() -> dict[str, str]:
    seen = "presente presentes visible visibles palpable palpables evidente evidentes"
    shows = any_of(
        """hay, había, hubo, es, son, era, está, están, tiene, tengo, tenía, tuvo, ha, he, han,
        tenido, presentado, habido, presenta, presentan, presentaba, refiere, muestra, muestran,
        veo, vemos, ve, ven, observo, observan?, aprecio, aprecian?, evidencian?, detectan?,
        palpan?, identifican?, encuentro, encuentran?, existen?, parece, ser, sugiere, noto, nota,
        siente, padece, trata de, queja de, creo que (?:sea|haya|tenga), compatible con"""
    )
    ended = "ausentes?, descartad[oa]s?, negativ[oa]s?, resuelt[oa]s?, desaparecido, desapareció"
    return {
        "first": """no sin ni niega niego nunca ningún ninguna ausencia libre negativo negativa
            descarta descartó descartamos tampoco""",
        "ahead": rf"(?:no|nunca|tampoco) (?:se |le |me )?{shows}+|"
        + any_of(
            """sin(?! embargo| duda), ni, niega, niego, ningún, ninguna, ausencia de, libre de,
            negativ[oa] para, descarta, descartó, descartamos"""
        ),
        "adjacent": r"(?:no|tampoco) (?:le |me |muy )?|no (?=signos|datos|evidencia|antecedentes)",
        "behind": r"(?:(?:está|están|es|son|fue|fueron|ha|han|sido|se|queda|ya) )*"
        rf"(?:{any_of(ended)}|no (?:se )?(?:{shows}$|(?:está |están )?"
        rf"{any_of(', '.join(seen.split()))}))",
        "unsettled": r"\b(?:con [oy] \|sin|(?:no|nada|ni|si) (?:\S+ ){0,3}\|descart|no \|sin"
        r"|(?:hasta|si|cuando) (?:\S+ ){0,4}\|$)",
        "no": "no ninguno ninguna negativo negativa niega ausente",
        "yes": "sí positivo positiva presente",
        "ors": "o u ni",
        "ands": "y e",
        "articles": "el la los las un una unos unas algo leve mucho mucha",
        "prepositions": "de del en con por para a al desde tras sobre durante",
        "of": "de para",
        "closed": """mejoría mejora cambio cambios aumento disminución causa duda alivio respuesta
            empeoramiento idea""",
        "verbs": f"""es son está están hay tiene presenta refiere veo observa parece persiste
            puede podría {seen}""",
        "seen": seen,
        "turning": """pero sino aunque salvo excepto solo sólo porque que sí se probablemente
            quizás yo él ella no""",
    }


def _dutch() -> dict[str, str]:
    seen = "aanwezig zichtbaar gezien voelbaar palpabel gevonden aangetoond waargenomen gehad"
    between = any_of(
        """is, zijn, was, waren, werd, wordt, worden, heeft, heb, had, zie, ik, hij, zij, ze, het,
        er, kan, hier, ook, nu, inmiddels, volledig, helemaal"""
    )
    return {
        "first": "geen zonder noch niet nooit ontkent vrij negatief afwezigheid",
        "ahead": any_of(
            """geen, zonder, noch, nooit, ontkent, vrij van, negatief voor, afwezigheid van,
            niet (?:op|aan|over|als|typisch voor|passend bij)"""
        ),
        "adjacent": r"niet (?:(?:erg|echt|meer|heel|een) )*",
        "behind": rf"{between}*(?:(?:niet|nooit) (?:meer )?"
        rf"(?:$|te zien |en |{any_of(', '.join(seen.split()))})"
        rf"|{any_of('afwezig, uitgesloten, negatief, verdwenen, ontkend, ontbreekt, ontbreken')})",
        "unsettled": r"\b(?:met (?:of|en) \|zonder|niet \|(?:zonder|vrij)"
        r"|(?:tot|totdat|als|zodra|dat|moet) (?:\S+ ){0,4}\|$)",
        "no": "nee neen geen negatief neg afwezig",
        "yes": "ja positief pos aanwezig wel",
        "ors": "of noch",
        "ands": "en",
        "articles": "de het een wat enige lichte veel",
        "prepositions": "van voor op aan in bij met na door sinds over rond",
        "of": "van voor op",
        "closed": """verbetering verandering toename afname oorzaak twijfel idee verlichting effect
            verslechtering reactie""",
        "verbs": f"is zijn was waren heeft heb had wordt werd zie lijkt blijft kan zou {seen}",
        "seen": seen,
        "turning": """maar wel echter behalve alleen omdat want hoewel dus waarschijnlijk misschien
            ik hij zij ze er dat die""",
    }


def _french() -> dict[str, str]:
    seen = """présente?s? visibles? palpables? retrouvée?s? observée?s? notée?s? vue?s?"""
    shows = any_of("eu, été, vu, noté, observé, retrouvé, présenté, constaté, encore, vraiment")
    ended = "absente?s?, exclue?s?, écartée?s?, éliminée?s?, négati(?:f|ve)s?, disparu, résolue?s?"
    return {
        "first": "pas sans ni aucun aucune jamais plus non nie absence négatif négative exclut",
        "ahead": rf"(?:pas|jamais|plus) {shows}*"
        + any_of("de, d, une?, du, des, à une?, que (?:ce soit|c est|qu il y ait)")
        + "|"
        + any_of("sans(?! doute), ni, aucune?, nie, absence (?:de|d), négati(?:f|ve) pour, exclut"),
        "adjacent": r"(?:pas|non|jamais) (?:très |vraiment )?",
        "behind": r"(?:(?:est|sont|a|ont|été|était|complètement) )*"
        rf"{any_of(ended)}|(?:(?:n|ne) (?:\w+ ) ?(?:pas|plus) (?:été )?|non )"
        rf"{any_of(', '.join(seen.split()))}|(?:pas|plus) $",
        # "Plus de" is "more" unless "ne" comes before it.
        "unsettled": r"\b(?:avec (?:ou|et) \|sans|(?:pas|non) \|sans|(?:ne|n) \|exclut"
        r"|exclu[ts] \|pas|(?:si|jusqu|que) (?:\S+ ){0,4}\|$)|^(?!.*\b(?:ne|n) ).*\|plus ",
        "no": "non aucun aucune négatif négative absent absente néant",
        "yes": "oui positif positive présent présente",
        "ors": "ou ni",
        "ands": "et",
        "articles": "le la les l un une des du quelques léger légère",
        "prepositions": "de d du des à au aux en dans sur avec après depuis pour par sous",
        "of": "de d pour",
        "closed": """amélioration changement modification augmentation diminution cause doute
            soulagement réponse aggravation idée""",
        "verbs": "est sont était ont présente semble persiste peut pourrait vois visible visibles",
        "seen": "visible visibles",
        "turning": """mais cependant pourtant toutefois sauf seulement juste car parce donc plutôt
            probablement je j il elle on c ce qui que dont pas""",
    }


WORDINGS = {"de": _german, "es": _spanish, "nl": _dutch, "fr": _french}


@cache
def wording_of(code: str) -> Wording:
    """The compiled wording of one of `WORDINGS`."""
    patterns = ("ahead", "adjacent", "behind", "unsettled")
    parts = {
        name: re.compile(_fold_letters(text)) if name in patterns else frozenset(fold(text).split())
        for name, text in WORDINGS[code]().items()
    }
    return Wording(**parts)  # type: ignore[arg-type]


def _fold_letters(pattern: str) -> str:
    return "".join(letter if letter.isascii() else fold(letter) for letter in pattern)
