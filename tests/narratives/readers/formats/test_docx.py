import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(run(text))}</w:tc>"


def row(*cells, properties=""):
    cells = [text if text.startswith("<") else cell(text) for text in cells]
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


@pytest.fixture
def save(tmp_path):
    def save(*blocks):
        document = docx.Document()
        document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
        document.styles.add_style("Mine", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
            "Heading 1"
        ]
        document.element.body[:] = parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>")
        document.save(tmp_path / "n1.docx")
        return tmp_path / "n1.docx"

    return save


def test_only_the_text_that_shows_is_speech(rows, save):
    path = save(
        paragraph(run("Melanoma"), properties='<w:pStyle w:val="Mine"/>'),
        paragraph(run("no "), properties="<w:rPr><w:moveFrom/></w:rPr>"),
        paragraph(
            run("eczema", '<w:rStyle w:val="Secret"/>'),
            run("acne", "<w:dstrike/>"),
            run("scale", '<w:strike w:val="0"/>'),
            run(" here", '<w:rStyle w:val="Secret"/><w:vanish w:val="false"/>'),
            control(run("Click to enter text"), "<w:showingPlcHdr/>"),
        ),
    )
    assert rows(path, "text") == ["no scale here"]


def test_a_header_in_a_headings_style_is_still_a_header(rows, save):
    style = '<w:pStyle w:val="Heading2"/>'
    path = save(paragraph(run("Ann Lee  0:04"), properties=style), paragraph(run("A plaque.")))
    assert rows(path, "speaker", "start", "text") == [("Ann Lee", 4, "A plaque.")]


def test_cells_go_under_their_headings_however_the_rows_are_cut(rows, save):
    span, down = '<w:gridSpan w:val="2"/>', "<w:vMerge/>"
    path = save(
        table(
            row("note", cell("id", span), "text"),
            row("x", cell("n1", span), control(cell("A plaque."))),
            row("x", cell("", span + down), cell("", down)),
            row("x", cell("n9", span), "Deleted.", properties="<w:del/>"),
            row(cell("n2", span), "A cyst.", properties='<w:gridBefore w:val="1"/>'),
        ),
        table(row("x", "n3", "A mole.")),
    )
    assert rows(path, "id", "text") == [("n1", "A plaque."), ("n2", "A cyst."), ("n3", "A mole.")]


@pytest.mark.parametrize(
    "content",
    [
        [("00:01", "Ann", "A plaque."), ("00:04", "Bo", "It itches.")],
        [("1", "Ann", "0:01", "A plaque."), ("2", "Bo", "0:04", "It itches.")],
        [
            ("Timespan", "Content", "Speaker"),
            ("0:01", "A plaque.", "Ann"),
            ("0:04", "It itches.", "Bo"),
        ],
    ],
)
def test_a_table_of_turns_is_one_narrative(rows, save, content):
    path = save(table(*(row(*cells) for cells in content)))
    assert rows(path, "id", "speaker", "start", "text") == [
        ("n1", "Ann", 1, "A plaque."),
        ("n1", "Bo", 4, "It itches."),
    ]
