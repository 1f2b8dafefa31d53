import pandas as pd
import pytest


@pytest.fixture(scope="session")
def study():
    """Makes tokens and narratives from (case, tokens) pairs. A token "no x" is negated."""

    def make(*rows, **labels):
        ids = pd.Index([f"n{number}" for number in range(len(rows))], name="id")
        narratives = pd.DataFrame({"case": [case for case, _ in rows], **labels}, ids)
        said = [
            (id_, token) for id_, (_, tokens) in zip(ids, rows, strict=True) for token in tokens
        ]
        tokens = pd.DataFrame(said, columns=["id", "token"])
        return tokens.assign(negated=[token.startswith("no ") for _, token in said]), narratives

    return make
