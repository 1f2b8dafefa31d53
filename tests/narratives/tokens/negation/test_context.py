import pytest


@pytest.mark.parametrize(
    ("text", "contexts"),
    [
        ("Her mother had <melanoma>.", "relative"),
        ("His father died of <lung cancer> and he has <asthma>.", "relative -"),
        ("Family history of <psoriasis>, <eczema> and <asthma>.", "relative relative relative"),
        ("Family history is significant for <diabetes>.", "relative"),
        ("Family history: <diabetes>.", "relative"),
        ("<Psoriasis> runs in the family.", "relative"),
        ("There was <melanoma> in her older sister.", "relative"),
        ("Her mother's <melanoma> was thin.", "relative"),
        ("My mum's had a history of <anxiety>.", "relative"),
        ("Her mother reports a <rash>.", "-"),
        ("His mother has noticed a <rash>.", "-"),
        ("He is brought by his mother with <fever>.", "-"),
        ("He lives with his wife and has <asthma>.", "-"),
        ("Return if <fever> or <vomiting> develops.", "hypothetical hypothetical"),
        ("If you get <fever>, <chills> or <pain>, call.", "hypothetical hypothetical hypothetical"),
        ("If the <rash> spreads, this is <eczema>.", "hypothetical -"),
        ("Watch for <bleeding>.", "hypothetical"),
        ("There is a risk of <scarring>.", "hypothetical"),
        ("Steroids can cause <atrophy>.", "hypothetical"),
        ("Should she develop <fever>, she will call.", "hypothetical"),
        ("Any <fever>?", "hypothetical"),
        ("Do you have a <cough>?", "hypothetical"),
        ("It looks as if it is <eczema>.", "-"),
        ("This could be <eczema>.", "-"),
        ("A man with a history of <asthma> presents with <cough>.", "past -"),
        ("History of <asthma>, <gout> and <acne>.", "past past past"),
        ("H/o <stroke>, now with <headache>.", "past -"),
        ("Past medical history: <gout>.", "past"),
        ("She had <eczema> as a child.", "past"),
        ("He had a <stroke> three years ago.", "past"),
        ("A previous <melanoma> and a new <nodule>.", "past -"),
        ("She used to have <asthma>.", "past"),
        ("It is used to treat <acne>.", "-"),
        ("It goes with family history, <smoking> and <diet>.", "- -"),
        ("A 3-day history of <fever>.", "-"),
        ("The <rash> began two months ago.", "-"),
        ("Two months ago the <rash> began.", "-"),
        ("History of present illness: <cough>.", "-"),
    ],
)
def test_a_finding_that_is_not_here_and_now_is_marked(said_of, text, contexts):
    assert [(False, c.strip("-")) for c in contexts.split()] == said_of(text)


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("No history of <melanoma>.", "past"),
        ("No family history of <melanoma>.", "relative"),
        ("Her mother does not have <melanoma>.", "relative"),
        ("Her mother never had <melanoma>.", "relative"),
        ("Family history is negative for <melanoma>.", "relative"),
    ],
)
def test_a_denied_history_is_still_negated(said_of, text, context):
    assert said_of(text) == [(True, context)]


def test_a_context_leaves_the_token_as_it_is(table_of):
    table = table_of("Her mother had melanoma on the scalp. This is psoriasis.")
    assert table["token"].tolist() == ["melanoma", "scalp", "psoriasis"]
    assert table["context"].tolist() == ["relative", "", ""]
