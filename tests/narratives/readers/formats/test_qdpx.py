import zipfile
from xml.sax.saxutils import escape

import pytest

from narratives import InputError, InputWarning, read_corpus
from narratives.data.codes import CodeColumn
from narratives.options import ReadOptions
from narratives.readers.formats.qdpx import archive
from narratives.readers.pipeline import read
from narratives.study import coders

pytestmark = pytest.mark.filterwarnings("ignore::narratives.InputWarning")

LINES = [
    "I see a plaque \U0001f642\U0001f642.",
    "Probably eczema.",
    "Start steroids.",
    "Scaly too.",
]
TEXT, CODES = "\n".join(LINES), ["see", "guess", "plan", "see"]
HEAD = """<Users><User guid="A" name="Ann"/><User guid="B" name="Ben"/></Users>
<CodeBook><Codes>
<Code guid="STEP" name="Step"><Code guid="SEE" name="see"/><Code guid="GUESS" name="guess"/>
<Code guid="PLAN" name="plan"/><Code guid="o1" name="Other"/></Code>
<Code guid="tone" name="Tone"><Code guid="SURE" name="sure"/><Code guid="o2" name="other"/></Code>
</Codes></CodeBook>"""


def coding(start, end, code, coder="a"):
    return (
        f'<PlainTextSelection startPosition="{start}" endPosition="{end}"><Coding '
        f'creatingUser="{coder}"><CodeRef targetGUID="{code}"/></Coding></PlainTextSelection>'
    )


def on(words, code, coder="a", text=TEXT):
    return coding(text.index(words), text.index(words) + len(words), code, coder)


def source(name, *inside, text=TEXT):
    content = f"<PlainTextContent>{escape(text)}</PlainTextContent>"
    return f'<TextSource guid="{name}" name="{name}.docx">{content}{"".join(inside)}</TextSource>'


EVERY = [on(line, code) for line, code in zip(LINES, CODES, strict=True)]


@pytest.fixture
def project(tmp_path):
    def project(*sources, more="", files=(), before=""):
        xml = f"{HEAD}{more}<Sources>{''.join(sources)}</Sources>"
        with zipfile.ZipFile(path := tmp_path / "p.qdpx", "w", zipfile.ZIP_DEFLATED) as packed:
            root = f'{before}<Project xmlns="urn:QDA-XML:project:1.0">{xml}</Project>'
            for name, content in [("project.qde", root), *files]:
                packed.writestr(name, content)
        return path

    return project


def steps(path, states="code", infer=True):
    segments = read(path, ReadOptions(), CodeColumn(states, infer=infer)).segments
    return list(zip(segments["text"], segments["unit"], strict=True))


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(("stored", "counted"), [("\n", 1), ("\r\n", 2), ("\r\n", 1), ("\n", 2)])
@pytest.mark.parametrize("emoji", [1, 2])
def test_codes_land_on_their_words_however_a_program_counts(project, mark, stored, counted, emoji):
    codings, reached = [], 0
    for line, code in zip(LINES, CODES, strict=True):
        end = reached + len(line) + (emoji - 1) * line.count("\U0001f642")
        codings.append(coding(reached, end, code))
        reached = end + counted
    paths = 'richTextPath="internal://S.docx" plainTextPath="internal://S.txt"'
    path = project(
        f'<TextSource guid="s" name="one" {paths}>{"".join(codings[::-1])}</TextSource>',
        files=[("Sources/s.txt", mark + stored.join(LINES))],
    )
    assert steps(path) == list(zip(LINES, CODES, strict=True))


def test_uncoded_text_is_left_out_of_the_steps_but_kept_for_a_model(project):
    path = project(source("one", on("a plaque", "see"), on("eczema", "guess")), source("two"))
    with pytest.warns(InputWarning, match=r"no codes \(1\) are left out: two"):
        assert steps(path) == [("a plaque", "see"), ("eczema", "guess")]
    whole = read_corpus(path).segments.query("id == 'one'")
    assert whole["text"].tolist()[:2] == ["I see", "a plaque"]
    assert whole["unit"].tolist()[:2] == ["", "see"]


def test_sources_to_be_inferred_are_cut_like_the_coded_ones(project):
    long = on("Probably eczema.\nStart steroids.", "plan")
    path = project(source("one", EVERY[0], long, EVERY[3]), source("two"))
    assert steps(path) == list(
        zip(LINES * 2, ["see", "plan", "plan", "see", *[""] * 4], strict=True)
    )
    assert [code for _, code in steps(path, infer=False)] == ["see", "plan", "see"]


def test_overlapping_codes_follow_the_stated_rule(project):
    codings = [*EVERY, on(LINES[2], "sure"), on(LINES[3], "step"), on("Probably", "sure")]
    path = project(source("one", *codings, on("see a", "see")))
    with pytest.warns(InputWarning, match="Codes overlap in one"):
        assert steps(path)[1:] == [
            ("Probably", "sure"),
            ("eczema.", "guess"),
            (LINES[2], "plan + sure"),
            (LINES[3], "see"),
        ]
    assert [code for _, code in steps(path, "step")] == CODES
    with pytest.raises(InputError, match="one of code, Step, Tone, Ann"):
        steps(path, "mood")


def test_codes_of_one_name_under_two_parents_stay_apart(project):
    path = project(source("one", on(LINES[1], "o1"), on(LINES[2], "o2")))
    assert [code for _, code in steps(path)] == ["Step > Other", "Tone > other"]


def test_of_two_coders_one_is_read_and_both_can_be_compared(project):
    path = project(source("one", *EVERY, *(on(line, "see", "b") for line in LINES[:3])))
    with pytest.warns(InputWarning, match="most codings was read: Ann in one"):
        assert [code for _, code in steps(path)] == CODES
    assert [code for _, code in steps(path, "ben")] == ["see"] * 3
    assert coders(path, "Ann,Ben").loc[0, ["n_rows", "n_agreed"]].tolist() == [3, 1]


def test_cases_variables_and_sets_become_labels(project):
    def value(name, kind, text):
        reference = f'<VariableRef targetGUID="{name}"/>'
        return f"<VariableValue>{reference}<{kind}Value>{text}</{kind}Value></VariableValue>"

    variables = "".join(f'<Variable guid="{n}" name="{n}"/>' for n in ("Years", "Speaker", "Text"))
    more = (
        f"<Variables>{variables}</Variables>"
        f'<Cases><Case name="Rash">{value("years", "Float", 1.234)}<SourceRef targetGUID="ONE"/>'
        '</Case></Cases><Sets><Set name="Novices"><MemberSource targetGUID="one"/></Set></Sets>'
    )
    own = value("speaker", "Text", "dr1") + value("text", "Text", "long")
    labels = read_corpus(project(source("one", *EVERY, own), more=more)).narratives.loc["one"]
    expected = {"case": "Rash", "speaker": "dr1", "years": 1.234, "set": "Novices"}
    assert labels.to_dict() == expected | {"text_label": "long"}


def test_a_recordings_transcript_is_read_with_its_speakers(project):
    text = "Doctor: Where is it?\nPatient: On my arm."
    points = [f'<SyncPoint guid="p{n}" position="{n}"/>' for n in (0, 20, 30, 40)]
    selections = [
        f'<TranscriptSelection fromSyncPoint="p{a}" toSyncPoint="p{b}"><Coding><CodeRef '
        f'targetGUID="{code}"/></Coding></TranscriptSelection>'
        for a, b, code in ((0, 20, "guess"), (30, 40, "see"))
    ]
    inside = f"<PlainTextContent>{text}</PlainTextContent>{''.join(points + selections)}"
    path = project(f'<AudioSource name="a.wav"><Transcript>{inside}</Transcript></AudioSource>')
    assert read_corpus(path).segments[["id", "speaker", "text", "unit"]].to_numpy().tolist() == [
        ["a", "Doctor", "Where is it?", "guess"],
        ["a", "Patient", "On my arm.", "see"],
    ]


def test_a_file_outside_the_project_is_never_read(project, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    places = [
        f"absolute://{tmp_path}/other.txt",
        "relative:///other.txt",
        "internal://../other.txt",
    ]
    path = project(*(f'<TextSource name="s" plainTextPath="{place}"/>' for place in places))
    with pytest.raises(InputError, match="no sources with text"):
        read_corpus(path)


def test_entities_huge_contents_and_damage_are_refused(project, monkeypatch):
    with pytest.raises(InputError, match="entities"):
        read_corpus(project(source("one"), before='<!DOCTYPE Project [<!ENTITY a "b">]>'))
    path = project(source("one"))
    whole = path.read_bytes()
    for damaged in (b"", whole[:-30], whole[:60] + bytes(40) + whole[100:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            read_corpus(path)
    monkeypatch.setattr(archive, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="the limit"):
        read_corpus(project(source("one", text="a " * 10_000)))
