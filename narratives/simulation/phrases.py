"""The words of the simulated study. Each list of terms has the most frequent first."""


def _terms(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


TRAITS = (  # A patient has one of each.
    _terms("middle-aged, elderly, a young adult"),
    _terms("male, female"),
    _terms("fair-skinned, dark-skinned"),
    _terms("a smoker, obese, immunosuppressed"),
)
SITES = _terms(
    "trunk, forearm, face, lower leg, neck, scalp, chest, hand, thigh, cheek, upper back, elbow, "
    "abdomen, shoulder, knee, forehead, wrist, ankle, axilla, foot, upper arm, groin"
)
FINDINGS = _terms(
    "scale, crust, erosion, excoriation, lichenification, induration, atrophy, ulceration, "
    "fissuring, scarring, central clearing, fine scale, hyperkeratosis, inflammation, exudate, "
    "maceration, bleeding, desquamation, satellite lesions, follicular plugging, silvery scale, "
    "necrosis, sclerosis, dry skin"
)
PRIMARY = _terms(
    "papules, plaques, erythematous, patches, macules, pink, nodules, vesicles, raised, brown, "
    "pustules, violaceous, hyperpigmented, bullae, flat-topped, dome-shaped, wheals, skin-colored, "
    "shiny, firm, cysts, dusky, smooth, verrucous, hypopigmented, pearly, waxy, umbilicated"
)
LESIONS = _terms(
    "papules, plaques, patches, macules, nodules, vesicles, pustules, bullae, wheals, cysts"
)
FAMILIES = tuple(
    map(
        _terms,
        (
            "psoriasis, nummular eczema, tinea corporis, pityriasis rosea",
            "basal cell carcinoma, squamous cell carcinoma, actinic keratosis, keratoacanthoma",
            "melanoma, seborrheic keratosis, dysplastic nevus, solar lentigo",
            "bullous pemphigoid, pemphigus vulgaris, impetigo, erythema multiforme",
            "lichen planus, granuloma annulare, sarcoidosis, morphea",
            "acne, rosacea, folliculitis, perioral dermatitis",
        ),
    )
)
MIMICS = _terms(
    "contact dermatitis, drug eruption, lupus, syphilis, scabies, mycosis fungoides, urticaria, "
    "vasculitis, cellulitis, atopic dermatitis"
)
DISEASES = (*MIMICS, *(name for family in FAMILIES for name in family))
PLAN = _terms(
    "a biopsy, a topical steroid, follow-up, dermoscopy, a KOH prep, a moisturizer, a referral, "
    "sunscreen, a punch biopsy, an antihistamine, a fungal culture, patch testing, phototherapy, "
    "doxycycline, excision, cryotherapy, tacrolimus, methotrexate"
)
DOUBTS = _terms(
    "the differential is, I would also consider, it could also be, other possibilities are, "
    "we should rule out"
)
SURE = _terms("definitely, most likely, classic for, consistent with")
UNSURE = _terms("possibly, probably, suggestive of, suspicious for")
FILLERS = _terms("um, uh, okay, so, well")

SITE_FRAMES = ("it is on the {}", "I can see the {}", "it reaches the {}", "this is the {}")
FINDING_FRAMES = ("there is {}", "I see {}", "I notice {}", "we have {}", "I can make out {}")
LESION_FRAMES = ("these are {}", "I would call them {}", "basically they are {}", "they are {}")
PLAN_FRAMES = ("I would go with {}", "next would be {}", "my plan is {}")
