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
