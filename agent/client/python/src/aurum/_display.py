"""Results as text for a terminal, and as HTML and SVG for Jupyter. All text passes `printable`, and `_escape` in markup."""

import html
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

SHOWN_ROWS = 50
SHOWN_CHARACTERS = 120  # of a cell
SHOWN_LABEL = 40  # characters of a label in a diagram

# A diagram's measures, in pixels. Its font is monospaced, so a label's length gives its width.
_CHARACTER, _PADDING, _BOX_HEIGHT, _ROW_HEIGHT = 7.3, 10, 30, 50


def printable(text: str) -> str:
    """Spell out the characters that could steer a terminal, or reorder the text around them."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _escape(text: str) -> str:
    return html.escape(printable(text))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


@dataclass
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    total: int

    def _cells(self) -> list[list[str]]:
        return [["" if cell is None else _cut(str(cell), SHOWN_CHARACTERS) for cell in row] for row in self.rows]

    def _footer(self) -> str:
        if self.total > len(self.rows):
            return f"the first {len(self.rows)} of {self.total:,}"
        return "" if self.rows else "no results"

    def text(self) -> str:
        lines = [[printable(cell) for cell in row] for row in (self.header, *self._cells())]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join([*("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines), self._footer()]).rstrip()

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f'<{tag} style="text-align:left">{_escape(cell)}</{tag}>' for cell in cells) + "</tr>"

        body = "".join(row("td", cells) for cells in self._cells())
        return f"<table><thead>{row('th', self.header)}</thead><tbody>{body}</tbody></table><small>{self._footer()}</small>"


@dataclass
class Link:
    """A line from an earlier box to a new one. `start` counts boxes from 0; the others are the labels."""

    start: int
    end: str
    above: str
    below: str
    dashed: bool


@dataclass
class Diagram:
    """A tree that grows from left to right."""

    root: str
    links: Sequence[Link]

    def text(self) -> str:
        names = [self.root, *(link.end for link in self.links)]
        return "\n".join(printable(f"  {names[link.start]} → {link.end}  {link.above}  {link.below}") for link in self.links)

    def html(self) -> str:
        def width(*labels: str) -> int:
            return round(max(len(printable(_cut(label, SHOWN_LABEL))) for label in labels) * _CHARACTER) + 2 * _PADDING

        def label(x: float, y: float, text: str) -> str:
            return f'<text x="{x}" y="{y}" text-anchor="middle" fill="currentColor">{_escape(_cut(text, SHOWN_LABEL))}</text>'

        def box(x: int, y: int, name: str) -> str:
            frame = f'<rect x="{x}" y="{y - _BOX_HEIGHT // 2}" width="{width(name)}" height="{_BOX_HEIGHT}" rx="5"'
            return frame + ' fill="#b8860b" fill-opacity="0.15" stroke="#b8860b"/>' + label(x + width(name) / 2, y + 4, name)

        bottom = _ROW_HEIGHT // 2
        shapes, exits = [box(1, bottom, self.root)], [(1 + width(self.root), bottom)]
        for link in self.links:
            x, y = exits[link.start]
            if link.start < len(exits) - 1:  # a branch gets a row of its own, below all that is drawn
                bottom += _ROW_HEIGHT
            bend = x + _PADDING // 2
            end = bend + width(link.above, link.below)
            dashes = ' stroke-dasharray="4 3"' if link.dashed else ""
            shapes.append(f'<path d="M{x} {y}H{bend}V{bottom}H{end}" fill="none" stroke="currentColor"{dashes}/>')
            shapes += label((bend + end) / 2, bottom - 6, link.above), label((bend + end) / 2, bottom + 15, link.below)
            shapes.append(box(end, bottom, link.end))
            exits.append((end + width(link.end), bottom))
        across, down = max(x for x, _ in exits) + 1, bottom + _ROW_HEIGHT // 2
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{across}" viewBox="0 0 {across} {down}" '
            'font-family="monospace" font-size="12" style="display:block;max-width:100%;height:auto">'
            f"<title>{_escape(self.text().strip().replace(chr(10), ';'))}</title>{''.join(shapes)}</svg>"
        )


Block = Grid | Diagram | str


class Shown(ABC):
    @abstractmethod
    def _blocks(self) -> Sequence[Block]: ...

    def __repr__(self) -> str:
        return "\n".join(printable(block) if isinstance(block, str) else block.text() for block in self._blocks())

    def _repr_html_(self) -> str:
        parts = (f"<p>{_escape(block)}</p>" if isinstance(block, str) else block.html() for block in self._blocks())
        # The classes keep Jupyter from reading the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
