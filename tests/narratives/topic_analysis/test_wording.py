import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from narratives import study
from narratives.errors import InputError, InputWarning
from narratives.topic_analysis.wording import in_plain_words
from narratives.topics import AnchorConcepts, GuidedNMF, HierarchicalNMF, baseline_clusters

PAIRS = np.repeat(np.eye(4), 2, axis=0)  # four pairs of documents that share no term


@pytest.mark.parametrize(
    ("work", "ours"),
    [
        (lambda: HierarchicalNMF([3], max_iter=2, random_state=0).fit(PAIRS), "another `seed`"),
        (lambda: GuidedNMF(2, [[0], [0]], random_state=0).fit(PAIRS), "Raise `topics`, or join"),
        (lambda: baseline_clusters(PAIRS, 2, "spectral", random_state=0), "spectral baseline"),
        (lambda: baseline_clusters(PAIRS, 5, "kmeans", random_state=0), "number formed is 4"),
    ],
)
def test_an_estimators_warning_is_given_once_in_our_words(work, ours):
    with pytest.warns(InputWarning, match=ours) as caught, in_plain_words():
        work()
    assert len(caught) == 1


def test_a_users_text_that_looks_like_an_estimators_stays_as_it_is():
    text = "n_components=3 is more than any document"
    with pytest.warns(InputWarning, match=f"^{text}$"), in_plain_words():
        warnings.warn(text, InputWarning, stacklevel=1)


@pytest.mark.parametrize(("sizes", "parameter"), [((5, 2), "topics"), ((4, 9), "clusters")])
def test_a_refusal_names_our_option_and_its_cause_can_cross_processes(sizes, parameter):
    with pytest.raises(InputError) as caught, in_plain_words():
        AnchorConcepts(*sizes, random_state=0).fit(PAIRS)
    assert caught.value.parameter == parameter
    assert str(pickle.loads(pickle.dumps(cause := caught.value.__cause__))) == str(cause)


@pytest.mark.filterwarnings("ignore::narratives.errors.InputWarning")
@pytest.mark.parametrize(
    "options", [{"topics": 2}, {"topics": 3}, {"ranks": "3,2"}, {"topics": 3, "over": "position"}]
)
def test_on_identical_texts_as_many_topics_are_said_to_be_left_out_as_are(options):
    frame = pd.DataFrame({"text": "pink scaly plaque", "case": list("aabbcc")})
    found = study.topics(frame, tokens="words", **options)
    asked = options.get("topics", 5)
    said = [text.split(" are used")[0] for text in found.warnings if "left out of the" in text]
    lacking = asked - len(found.topics)
    assert said == [f"{lacking} of {asked} topics"] * (lacking > 0)
    if options == {"topics": 2}:
        assert any("1 of the 2 topics listed only repeat" in text for text in found.warnings)
