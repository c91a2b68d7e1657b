"""Reports as Markdown and LaTeX: their words and their tables in full, without pictures."""

import re
from collections.abc import Callable, Iterator, Sequence

from crosstile.reports.blocks import Beside, Block, Grid, Report, Text
from crosstile.reports.pivot import Pivot
from crosstile.views import Reported

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "<": "$<$", ">": "$>$", "−": "$-$", "–": "--", "×": r"$\times$",
    "²": "$^2$", "±": r"$\pm$", "≥": r"$\geq$", "≤": r"$\leq$", "∞": r"$\infty$", "√": r"$\surd$",
    "…": r"\dots{}", "Δ": r"$\Delta$",
    "“": "``", "”": "''",
    "·": r"$\cdot$", "′": "$'$", "→": r"$\to$", "\u00a0": "~", "\n": " ", "α": r"$\alpha$", "β": r"$\beta$",
    "κ": r"$\kappa$", "λ": r"$\lambda$", "φ": r"$\phi$", "τ": r"$\tau$", "χ": r"$\chi$",
}  # fmt: skip


def to_markdown(result: Reported) -> str:
    """The report as Markdown, with tables in GitHub's style."""

    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", " ".join(text.split()))

    def table(grid: Grid) -> str:
        width = len(grid.rows[0]) if grid.rows else len(grid.header)
        rule = [":--" if column < grid.labels else "--:" for column in range(width)]
        lines = [
            [*map(escape, grid.header or [""] * width)],
            rule,
            *([*map(escape, row)] for row in grid.rows),
        ]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    return _document(result, escape, lambda text: f"**{text}**", table)


def to_latex(result: Reported) -> str:
    """The report as LaTeX. Its tables need the booktabs package."""

    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    def line(row: Sequence[str]) -> str:
        return " & ".join(map(escape, row)) + r" \\"

    def table(grid: Grid) -> str:
        width = len(grid.rows[0]) if grid.rows else len(grid.header)
        opening = [rf"\begin{{tabular}}{{{'l' * grid.labels}{'r' * (width - grid.labels)}}}", r"\toprule"]
        head = [line(grid.header), r"\midrule"] if grid.header else []
        return "\n".join([*opening, *head, *map(line, grid.rows), r"\bottomrule", r"\end{tabular}"])

    return _document(result, escape, lambda text: rf"\textbf{{{text}}}", table)


def _document(
    result: Reported, escape: Callable[[str], str], bold: Callable[[str], str], table: Callable[[Grid], str]
) -> str:
    parts = []
    for piece in _pieces(result._report()):
        if isinstance(piece, Grid):
            parts.append(table(piece))
        elif piece.words:
            parts.append(
                bold(escape(piece.words)) if piece.role in ("title", "heading") else escape(piece.words)
            )
    return "\n\n".join(parts) + "\n"


def _pieces(block: Block) -> Iterator[Text | Grid]:
    if isinstance(block, Report):
        yield Text(block.title, "title")
        for inner in block.blocks:
            yield from _pieces(inner)
    elif isinstance(block, Beside):
        yield from _pieces(Report("", [inner for column in block.columns for inner in column]))
    elif isinstance(block, Pivot | Grid):
        yield block.whole()
    else:
        yield block if isinstance(block, Text) else Text(block.text())
