import pandas as pd
import pytest

from narratives import InputError, InputWarning
from narratives.data.codes import CodeColumn
from narratives.options import ReadOptions
from narratives.readers.pipeline import read

SEQUENCES = [["ask", "plan", "ask"], ["plan"], ["ask", "", "plan"]]


def wide(tmp_path, text, **options):
    (path := tmp_path / "wide.csv").write_text(text)
    return read(path, ReadOptions(**options), CodeColumn("code", wide=True))


def sequences(corpus):
    return corpus.segments.groupby("id", sort=False)["unit"].agg(list).tolist()


@pytest.mark.filterwarnings("ignore::narratives.InputWarning")
@pytest.mark.parametrize(
    "text",
    [
        "T1,T2,T3\nask,plan,ask\nplan,,\nask,,plan\n",
        "Coded steps\n\nT1;T2;T3\nask;plan;ASK\n\nplan;NA;NA\nask;NA;plan\n",
        '"","V1","V2","V3"\n"1",ask,plan,ask\n"2",plan,%,%\n"3",ask,*,plan\n',
        "step 10,step 2,step 1\nask,plan,ask\n,,plan\nplan,,ask\n",
        "ID,first,second,last\nx,ask,plan,ask\ny,plan,,\nz,ask,,plan\n",
        "id,1,2,3,q1,q2\nx,ask,plan,ask,3,4\ny,plan,,,1,2\nz,ask,,plan,2,2\n",
    ],
)
def test_a_table_as_users_save_it_gives_the_same_sequences(tmp_path, text):
    assert sequences(wide(tmp_path, text)) == SEQUENCES


def test_other_columns_are_labels_and_that_is_said(tmp_path):
    with pytest.warns(InputWarning, match="steps are the columns t1 to t2.*score"):
        corpus = wide(
            tmp_path, "who,case,score,T1,T2\nA,c1,3,a,b\nB,c1,5,b,\n", speaker_column="who"
        )
    expected = pd.DataFrame({"case": "c1", "speaker": ["A", "B"], "score": [3, 5]})
    assert corpus.narratives.to_dict("list") == expected.to_dict("list")
    assert corpus.segments["speaker"].tolist() == ["A", "A", "B"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,T1,T2\nx,a,b\nx,b,a\n", "row 3: the id 'x' is used above"),
        ("ask,plan\nplan,ask\nask,plan\n", "no header row"),
        ("group,first,last\nexpert,a,b\nnovice,b,a\n", "whether these columns are steps: group"),
        ("T1,T2,final\na,b,c\nc,a,b\n", "whether these columns are steps: final"),
        ("id,code\nx,a\ny,b\n", "if each row is one step"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        wide(tmp_path, text)
