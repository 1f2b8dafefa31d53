"""The text of a Word document as its reader sees it, with tracked changes accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from narratives.tables.files import tidy

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_GONE = (f"{W}del", f"{W}moveFrom")
# Text boxes are inside runs, which are never entered. A ruby's guide and a fallback are copies.
_UNSEEN = (*_GONE, "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_HEADINGS = ("heading", "title", "subtitle", "toc")
_LEFT_OUT = ("vanish", "strike", "dstrike")


def within(element: Any, *names: str) -> Iterator[Any]:
    """The outermost elements with these names, through content controls, links and insertions.

    python-docx's own lists pass over whatever is in such a wrapper.
    """
    tags = [W + name for name in names]
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and child.find(f"{W}sdtPr/{W}showingPlcHdr") is None:
            yield from within(child, *names)


def setting(element: Any, *path: str, default: str = "") -> str | None:
    """The value of a property: `default` if it is there without one, None if it is not there."""
    found = element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val", default)


@dataclass
class Reader:
    """Reads the paragraphs of one document.

    Attributes:
        styles: Each style's element, by its id.
        left_out: The hidden and struck text met so far.
    """

    styles: dict[str, Any]
    left_out: list[str] = field(default_factory=list)

    def paragraphs(self, elements: Iterable[Any]) -> Iterator[tuple[str, Any]]:
        """The text of each paragraph, and its element. One whose mark was deleted runs on."""
        pieces: list[str] = []
        paragraph = None
        for paragraph in elements:
            style = setting(paragraph, "pPr", "pStyle")
            pieces += [self._text(run, style) for run in within(paragraph, "r")]
            mark = paragraph.find(f"{W}pPr/{W}rPr")
            if mark is None or not any(change.tag in _GONE for change in mark):
                yield tidy("".join(pieces)).strip(), paragraph
                pieces = []
        if pieces:
            yield tidy("".join(pieces)).strip(), paragraph

    def is_heading(self, paragraph: Any) -> bool:
        """Whether its style is a heading's or a title's, or is based on one."""
        styles = self._lineage(setting(paragraph, "pPr", "pStyle"))
        return any((setting(style, "name") or "").lower().startswith(_HEADINGS) for style in styles)

    def _text(self, run: Any, paragraph_style: str | None) -> str:
        text: str = run.text
        formats = [run, *self._lineage(setting(run, "rPr", "rStyle"))]
        formats += self._lineage(paragraph_style)
        for name in _LEFT_OUT:
            values = (setting(source, "rPr", name, default="1") for source in formats)
            if next(filter(None, values), "0") not in ("0", "false", "off") and text.strip():
                self.left_out.append(text.strip())
                return "".join(edge for edge in (text[0], text[-1]) if edge.isspace())[:1]
        return text

    def _lineage(self, name: str | None) -> list[Any]:
        """A style, and those on which it is based."""
        found: list[Any] = []
        while name in self.styles and len(found) < 20:
            found.append(self.styles[name or ""])
            name = setting(found[-1], "basedOn")
        return found
