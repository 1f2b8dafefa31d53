"""The wording of English negation: its cues, and what may stand between a cue and its finding.

The patterns are matched against lower-case words, each followed by one space, with "n't" read as
"not". They list what negation does reach across, so that "do not scratch the rash", "not only
scale" and "cannot rule out melanoma" negate nothing without having to be named.
"""

import re

from narratives.tokens.english import word_set
from narratives.tokens.negation.grammar import SEEN
from narratives.tokens.negation.passage import any_of

_DEGREE = any_of(
    """really, very, particularly, especially, actually, currently, overly, terribly, too, at all,
    all that, even, also, yet, ever, significantly, visibly, noticeably, truly, usually, typically,
    at any (?:time|point),
    generally, normally, recently, previously, otherwise, clinically, grossly, acutely, actively,
    obviously, clearly, definitely, definitively, convincingly, presently, since, now, quite, so,
    subsequently, specifically, personally, regularly, appreciably, frankly, overtly, however,
    (?:100|a hundred|one hundred)(?= percent )"""
)
# Verbs whose object is denied with them.
_SHOWS = any_of(
    """be, been, being, become, going to, see, seen, seeing, ha(?:ve|s|d|ving), got, get, gets,
    getting, gotten, feel, feels, felt, feeling, find, found, hear, heard, do, take, takes, taken,
    taking, drink, drinks, smoke, smokes, undergo, undergone, show(?:s|n|ed|ing)?, grow, grown,
    (?:notic|not|appreciat|demonstrat|experienc|requir|advis|us|involv|endors|describ|observ|caus
    |produc|indicat|visuali[sz]|palpat|receiv|disclos|voic)(?:e|es|ed|ing),
    (?:detect|reveal|report|need|recommend|suggest|represent|exhibit|display|develop|mention|elicit
    |support|confirm|sustain|suffer|contain|manifest|recall|remember|express|yield|warrant
    |encounter|document)(?:s|ed|ing)?, identif(?:y|ies|ied), make out, pick(?:ed)? up,
    complain(?:s|ed|ing)? (?:of|about), c o, suffer(?:s|ed|ing)? from, admit(?:s|ted)? to,
    present(?:s|ed|ing)? with, (?:meet|meets|met) (?:the )?criteria for, result(?:s|ed)? in,
    (?:give|gives|given|carry|carries) (?=a history|any history|a diagnosis),
    test(?:ed)? positive for""".replace("\n    |", "|")
)
_RESEMBLES = any_of(
    """(?:look|seem|appear|sound|feel)(?:s|ed|ing)? (?:like|to be|to have|to show),
    (?:look|seem|appear|sound)(?:s|ed|ing)?, considered, resembles?, fits? with, fits?,
    (?:consistent|compatible|associated|diagnosed|in keeping) with, aware of,
    (?:positive|significant|remarkable|notable) for,
    (?:accompanied|preceded|followed|complicated|bothered|troubled) by,
    (?:typical|suggestive|characteristic|indicative|diagnostic|suspicious|concerning) (?:of|for),
    (?:known|found|noted|felt|thought|believed|shown|considered) to (?:have|be|represent),
    able to (?:see|find|feel|detect|identify|elicit|palpate|appreciate|demonstrate)"""
)
THINKS = re.compile(
    rf"{_DEGREE}*(?:{any_of('think, believe, suspect, say')}(?:that )?"
    rf"|{any_of('feel, felt, thought, appear, seem')}(?:that |like (?=it|this|he|she|there|you)))"
)
THAT_IT_IS = re.compile(
    "(?:"
    + any_of("it, this, that, there, these, they, he, she, you, i, we, the patient")
    + any_of(
        """is, are, was, were, has, have, had, looks? like, would be, could be, represents?,
        needs?, requires?, see, shows?"""
    )
    + r"|(?:it|that|there|he|she)'s |(?:they|you)'re |you've |its )(?:got |having |had |been )?"
)
# What may follow "not" or "never".
VERB_BRIDGE = re.compile(
    rf"{_DEGREE}*(?P<verb>(?:(?:{_RESEMBLES}|{_SHOWS}){_DEGREE}*){{1,3}})?"
    rf"(?P<site>{any_of('on, in, over')})?"
)
# What may follow "denies".
NOUN_BRIDGE = re.compile(
    rf"(?:longer )?{_DEGREE}*(?:to )?(?:that )?(?:{THAT_IT_IS.pattern})?(?:{_SHOWS}(?<!use )"
    rf"(?<!need )(?<!report ))*(?:(?:any )?(?:of )?the following )?"
)

VERB_CUE = re.compile(
    any_of("nor, neither, no (?:time|point)")
    + any_of("is, are, was, were, has, have, had, do, does, did")
    + any_of("there, it, he, she, they, i, we, the patient")
    + "|"
    + any_of("not, never, nor, neither, no longer, fail(?:s|ed)? to, unable to")
    + r"|(?:nothing|none) (?:\w+ ){0,4}?(?:to |that (?:would )?)?(?=suggest|indicat|support|show)"
)
NOUN_CUE = re.compile(
    any_of(
        """no, without, w o, neither, nor, den(?:y|ies|ied|ying), denial of, absent, nil, zero,
        (?:negative|neg) (?:x ?\\d |times \\w+ |(?!except|save)\\w+ )?for, unremarkable for, sans,
        negative of, negative, neg, absence of, lack of, lacks, lack, lacked, lacking, free of,
        free from, clear of, devoid of, none of,
        (?:rules|ruled) (?:him |her |them )?out(?: for)?, rule out, excludes?, excluded,
        resolution of, resolved, disappearance of"""
    )
)
# After these, a list needs no "or" to be denied as a whole.
LIST_CUES = word_set("denies denied deny denying negative neg unremarkable none")
RULING = word_set("rule rules ruled exclude excludes excluded")
ENDED = word_set(
    "resolved resolution disappeared disappearance subsided gone ceased abated cleared"
)
TRAILING_CUE = re.compile(
    any_of(
        """absent, lacking, ruled out, excluded, denied, negative, neg, nonexistent, undetectable,
        resolved, disappeared, subsided, gone(?: away)?, went away, ceased, abated,
        cleared(?: up)?"""
    )
    + rf"|(?:not|never|no longer) {_DEGREE}*(?:been |be )?"
    + any_of(
        ", ".join(sorted(SEEN))
        + """, there, involved, affected, needed, necessary, required, indicated, recommended,
        suspected, an issue, a problem, a feature, occur(?:red)?, recur(?:red)?, develop(?:ed)?"""
    )
)
FIRST_WORDS = (RULING | ENDED | LIST_CUES) | word_set(
    """not never non no without w neither nor denial absent absence lack lacks lacked lacking free
    devoid clear nil zero sans fail fails failed unable nothing undetectable went"""
)

# "With or without scale", "whether or not", "may not be", "not without", and
# "to make sure it is not melanoma" deny nothing.
# The pattern sees the words before a cue, then a bar, then the cue.
CANCELS_CUE = re.compile(
    r"\b(?:with (?:or |and )?\|(?:without|w) |(?:whether or|is or is|why|may|might) \|not "
    r"|(?:(?:make|making|to be) sure|ensure|to (?:check|confirm)|whether|(?:sure|wonder|know) if) "
    r"(?:\S+ ){0,3}\||(?:gram|rh|false|triple|coagulase|double|b|o|ab) \|neg|presence or \|"
    rf"|(?:not|never) {_DEGREE}*(?:been |be |completely |entirely |fully |totally )*"
    r"\|(?!no |not |never |non |nor |without (?!any )\w+ing ))"
)
# With one of these earlier in its clause, a finding has not in fact been ruled out or gone away.
UNSETTLED = re.compile(
    r"\b(?:not|never|nothing|no|none|neither|nor|hardly|if|until|till|unless|once|when|before"
    r"|whether|should|must|would|will|may|might|could|want|wants|like|need|needs|hope|expect|get"
    r"|(?<!appears )(?<!seems )(?<!appear )(?<!seem )to (?:be|have)|being|doubt|await|awaiting"
    r"|usually|often|typically|generally) (?:\S+ ){0,7}$"
)
PARTLY = re.compile(
    r"\b(?:partial|partially|partly|nearly|near|almost|mostly|largely|incomplete|incompletely"
    r"|some|somewhat|slow|for|until|ensure|confirm|document|assess|promote|speed|hasten) "
    r"(?:\S+ )?$"
)
# "An effusion not seen on the earlier film" is there now.
EARLIER = re.compile(
    r"\b(?:previously|before|earlier|initially|(?:on|in|at) (?:the )?"
    r"(?:prior|previous|earlier|last|old|initial|birth)) "
)
