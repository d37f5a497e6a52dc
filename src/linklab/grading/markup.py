"""Markdown as HTML that can run nothing and fetch nothing. Mathematics becomes MathML."""

import functools
import html
import re
from collections.abc import Mapping
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATHML = {
    *("math", "mi", "mn", "mo", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup"),
    *("munder", "mover", "munderover", "mtable", "mtr", "mtd", "mtext", "mspace", "mstyle"),
}
_MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "accent", "fence", "form", "width"),
    *("minsize", "maxsize", "linethickness", "columnalign"),
}
_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=]*")
_ATTACHMENT = re.compile(r'src="attachment:([^"]*)"')
#: Longer text is shown as it was typed: rendering can take more than linear time.
MAX_RENDERED_CHARACTERS = 20_000


def _mathematics(latex: str, options: dict[str, Any]) -> str:
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has no base class for its errors.
        return f"<code>{html.escape(latex)}</code>"


def _keep_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if _PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


_MARKDOWN = MarkdownIt().enable("table")
dollarmath_plugin(_MARKDOWN, renderer=_mathematics, double_inline=True, allow_labels=False)
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | _MATHML,
    attributes={"a": {"href"}, "img": {"src", "alt"}} | dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
    attribute_filter=_keep_address,
    url_schemes={"http", "https", "data"},
)


@functools.lru_cache(maxsize=256)
def to_html(markdown: str) -> str:
    return _CLEANER.clean(_MARKDOWN.render(markdown))


def as_inert_markdown(text: str, attachments: Mapping[str, Any], *, raw: bool) -> str:
    """A student's text as one block of clean HTML, which Formgrader passes through unparsed."""
    if raw or len(text) > MAX_RENDERED_CHARACTERS:
        clean = f"<pre>{html.escape(text)}</pre>"
    else:
        unused = dict(attachments)
        rendered = _ATTACHMENT.sub(lambda found: _inline(unused, found[1]), _MARKDOWN.render(text))
        clean = _CLEANER.clean(rendered)
    # A line break would end the block. MathJax is kept out because its \href makes links.
    one_line = clean.strip().replace("\n", "&#10;").replace("\r", "")
    return f'<div class="tex2jax_ignore mathjax_ignore">{one_line}</div>'


def _inline(unused: dict[str, Any], name: str) -> str:
    """Each picture is inlined once, so that a page is never larger than its notebook."""
    bundle = unused.pop(name, None)
    for kind, data in bundle.items() if isinstance(bundle, dict) else ():
        if _PICTURE.fullmatch(address := f"data:{kind};base64,{''.join(str(data).split())}"):
            return f'src="{address}"'
    return ""
