"""The English words that show where a phrase begins and ends. There is no parser behind them."""

import re

from narratives.tokens.english import FUNCTION_WORDS, word_set

COPULAS = word_set("is are was were be been being am seems seem appears appear remains remain")
PLURAL_VERBS = word_set("are were have remain appear seem all both")
ADVERBS = word_set(
    """also completely entirely totally fully notably clearly definitely essentially effectively
    safely already now otherwise currently all both since subsequently eventually spontaneously
    again still thus far so then later quickly promptly gradually reportedly apparently
    specifically therefore ultimately finally initially repeatedly"""
)
AUXILIARIES = COPULAS | ADVERBS | word_set("has have had can")
DETERMINERS = word_set("the a an this these that those his her their your my its any")
PREPOSITIONS = word_set(
    """of for in on at to with from by over under within around along across through throughout
    into onto near above below beneath behind between during after before since upon per via
    about toward towards against beyond following involving regarding than as"""
)
# What comes after one of these is a new statement.
TURNING_WORDS = word_set(
    """but however although though yet except excepting apart aside besides whereas while whilst
    because which who whom whose when where until unless if so then therefore thus hence
    nevertheless nonetheless instead despite only just still plus rather
    i he she we they you it there i'm i've i'll i'd he's she's it's that's there's we're we'll
    we've they're you're you've you'll"""
)
# Said of a finding, these only report that it was there, or not.
SEEN = word_set(
    """seen present noted evident visible apparent appreciated observed identified found detected
    demonstrated visualized visualised elicited palpated palpable heard audible auscultated
    reported felt shown documented encountered recorded isolated appreciable detectable"""
)
# Verbs that are seldom nouns or adjectives in a clinical text.
VERBS = (COPULAS | word_set("has have had do does did can could may might must should would")) | (
    word_set(
        """will shall shows showed showing reveals revealed revealing demonstrates demonstrating
        reports states stated says said notes endorses endorsed admits admitted complains
        complained complaining presents presented presenting comes came goes went feels looks
        looked seemed appeared remained became becomes continues develops developed
        underwent undergoes received receives takes took started began tolerated tolerates
        requires required needs wants denies denied suggests indicates confirms confirmed
        occurred occurs persists persisted improves think thinks believe recommend recommended
        consider get gets got see saw describes described mentions lives works smokes drinks
        uses makes made excludes rules explains supports"""
    )
)
NOT_NOUNS = FUNCTION_WORDS | PREPOSITIONS | TURNING_WORDS | VERBS | {""}
# These are grammar, but can stand inside a noun phrase.
MODIFIERS = word_set("any other another such more much very non many too really quite % & own")

# An item that holds one of these reads as a finding in its own right: "no fracture, mild edema".
AFFIRMING = word_set(
    """mild mildly moderate moderately minimal minimally slight slightly trace scattered few
    occasional small normal normally good intact regular stable clear soft supple equal full
    positive unchanged unremarkable adequate appropriate symmetric symmetrical alert oriented
    warm moist well probable probably possible possibly likely improved improving persistent
    continue patent midline steady comfortable pleasant cooperative afebrile"""
)
# "No doubt, psoriasis or eczema", "no improvement in pain or swelling": these open no list.
CLOSED_HEADS = word_set(
    """doubt question idea clue wonder matter way worries improvement improving improved luck
    better response responding relief resolution resolving healing benefit success effect help
    harm point rush hurry"""
)
# What these are "of" is there all the same: "no cause of the pain".
OPAQUE_HEADS = CLOSED_HEADS | word_set(
    """change changes increase decrease reduction progression worsening exacerbation extension
    enlargement spread cause causes source sources etiology aetiology explanation origin
    radiation control treatment complication complications recollection memory evaluation
    assessment examination exam review regression alteration site diminution aggravation sequelae
    sequela"""
)
# "It is not clear", "not unusual": these judge a statement, and describe no finding.
JUDGEMENTS = word_set(
    "clear possible impossible necessary unusual typical certain true likely able only ready"
)
# These say how something was done, so a bare comma after them goes on with the story.
MANNER_HEADS = word_set(
    """contrast difficulty complication complications incident problem problems assistance delay
    treatment therapy issue issues event"""
)
# Nouns that only carry the finding after them, and the prepositions that they carry it by.
CARRIERS = {
    **dict.fromkeys(
        word_set(
            """evidence sign signs finding findings feature features criteria need indication
            indications concern concerns suspicion requirement history hx symptoms"""
        ),
        word_set("of for"),
    ),
    **dict.fromkeys(
        word_set("problem problems issue issues trouble difficulty difficulties"),
        word_set("of with"),
    ),
    **dict.fromkeys(word_set("exposure exposures contact"), word_set("of to with")),
    **dict.fromkeys(word_set("allergy allergies"), word_set("to")),
}

ADJECTIVE = re.compile(
    r"\w{2,}(?:[^e]ed|ous|ic|al|ar|ive|ish|oid|form|able|ible|ary|ory|(?<!m)ent)"
    r"|\w+(?<!ps)(?<!ph)(?<!ap)(?<!op)(?<!og)(?<!it)(?<!er)(?<!om)(?<!th)(?<!ur)[^aeo]y"
    r"|red|pink|white|yellow|brown|black|blue|purple|gr[ae]y|dark|pale|dry|large|small|big|thick"
    r"|thin|fine|deep|open|severe|mild|acute|tender|painful|oral|skin|flat|discrete|diffuse"
    r"|obvious|real|true|clear|definite|further|new|overt|frank|gross|prior|known|significant"
    r"|major|minor|accompanying|overlying|underlying|surrounding|left|right|upper|lower"
)
# Nouns that end like adjectives.
NOUNS = word_set(
    """injury allergy difficulty malignancy frequency urgency hesitancy deficiency insufficiency
    pregnancy anxiety jaundice scar colic removal withdrawal accident incident event history
    anomaly cardiomegaly hepatomegaly splenomegaly hepatosplenomegaly organomegaly thyromegaly
    lethargy palsy epilepsy dyspepsy study body patient"""
)


def is_participle(form: str) -> bool:
    """Whether a word looks like a verb's form in -ed."""
    return len(form) > 4 and form.endswith("ed") and not form.endswith("eed")


def is_adjective(form: str) -> bool:
    """Whether a word looks like an adjective."""
    return form not in NOUNS and ADJECTIVE.fullmatch(form) is not None
