"""The stop list: words that carry grammar alone.

Negations (no, not, never, without, don't), hedges (maybe, might, could, would, seems) and words
of contrast or inference (but, however, because, if, or) are left out of it on purpose: they tell
how sure a speaker is.
"""


def word_set(words: str) -> frozenset[str]:
    """The words of a list that is written as running text."""
    return frozenset(words.split())


STOP_WORDS = word_set(
    """
    a an the this that these those each every both such own same other another some any all
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's he'll he'd
    she's she'll she'd it's it'll it'd they're they've they'll they'd
    that's that'll there's here's what's who's let's
    am is are was were be been being have has had having do does did doing done will shall
    get gets got getting gonna
    of in on at to for from by with about as into onto over under up down out off
    through during before after between within upon per via than
    and so then also too just very now again while etc eg ie
    ok okay yeah yep alright % &
    """
)

# Words that end a phrase, and are never a term or a gap in a lexicon.
FUNCTION_WORDS = STOP_WORDS | word_set(
    """
    no not non none never nor neither without or but if because although though however whereas
    unless until since yet either whether only even still rather quite really more most less least
    can could may might must should would maybe perhaps like well yes one many much few
    """
)

# Two-letter words and everyday initials. A dictionary is no guide here: it lists most pairs.
SHORT_WORDS = word_set(
    """
    ab ad ah ai al am an as at ax be by cc cd cm co cv dc do dr ed eg eh em en er ex ft go gp ha he
    hi hr id ie if in is it kg la lb lo lp ma md me mg ml mm mr ms my no of oh ok on op or os ox oz
    pa pc pe pi pm pr ps pt re so st ta to tv uh uk um up us vs we ya yo yr
    """
)

# Ontologies list these as names or synonyms, but in speech they mostly mean something else:
# "collecting" is a compulsion in HPO, "spot" a fish's marking in Uberon, "cold" COPD in UMLS.
EVERYDAY_TERMS = word_set(
    """
    adult arranging art atlas back ball bar beak bend body bouncing box calculus capsule case
    cement change charge clam cold collecting comb condition corn corpus crest crop cutting
    dependence diagnosis disease disorder dress drug extension fall feather fin finding fit history
    honey hopeless hopping horn hostile hump infectious jumping lead left let lunar mantle marking
    milk ordering organ organizer pad part patient pile pillow pit plethora pouch problem
    procedure projection rattle region right sac scale segment settle shell shield side sign silk
    site sole spinning spot sterile stripe study surface symptom syndrome system tail tear tearing
    test tip tissue treatment tube vent wing armor amelia sad shock
    """
)

# Initials and clippings that the dictionary lacks, but that people say without medicine in mind.
EVERYDAY_INITIALS = word_set(
    """
    abc afl ama cams cdc cds cms dis doc eds ffs fps gpa gps ibm icc incl ioc irs lin mac mao med
    mei mitch mla mls mona nam nas nhl nhs nic pam pcs psp rae rbi res rss sao sas sega sms tam ted
    tos tsp usa vin
    """
)
