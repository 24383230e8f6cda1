"""Render Markdown and TeX as HTML that runs and loads nothing. Browsers draw the MathML."""

import html
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup


def _mathml(tex: str, display: str) -> str:
    try:
        formula = convert_to_element(tex, display=display)
    except Exception:  # faulty TeX fails in many ways
        return f"<code>{html.escape(tex)}</code>"
    for element in formula.iter():
        # Its own serialiser unescapes all text, a quoted tag included.
        element.text = element.text and html.unescape(element.text)
        for name in {"href", "style"} & element.attrib.keys():
            del element.attrib[name]
    return tostring(formula, "unicode")


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(text or "a picture", url, title)


_convert = mistune.create_markdown(
    renderer=_Renderer(escape=True), hard_wrap=True, plugins=["math", "table", "strikethrough"]
)


def markdown(text: str) -> Markup:
    return Markup(_convert(text))
