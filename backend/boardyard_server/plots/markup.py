"""HTML from template strings, in which whatever is put in stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from string.templatelib import Template


class Html(str):
    """Markup, which is not escaped again."""

    __slots__ = ()


def html(template: Template) -> Html:
    return joined(
        Html(part) if isinstance(part, str) else _formatted(part.value, part.format_spec) for part in template
    )


def _formatted(value: object, spec: str) -> str:
    return value if isinstance(value, Html) else format(value, spec)


def joined(parts: Iterable[str], between: str = "") -> Html:
    return Html(between.join(part if isinstance(part, Html) else escape(part) for part in parts))


def badge(word: str | None) -> Html:
    """For a state, a verdict or a source."""
    return html(t'<span class="badge {word}">{word}</span>') if word else Html()


def aside(text: str) -> Html:
    return html(t"<small>{text}</small>") if text else Html()


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], figures: range = range(0)) -> Html:
    """The columns in `figures` are aligned to the right."""
    kinds = [Html(' class="figure"' if place in figures else "") for place in range(len(headings))]
    head = joined(html(t"<th{kind}>{text}</th>") for kind, text in zip(kinds, headings, strict=True))
    cells = (joined(html(t"<td{kind}>{text}</td>") for kind, text in zip(kinds, row, strict=True)) for row in rows)
    body = joined(html(t"<tr>{row}</tr>\n") for row in cells)
    return html(t'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n')
