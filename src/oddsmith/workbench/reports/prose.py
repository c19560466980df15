"""A user's Markdown as a block of a report. Any HTML or Typst in it stays text."""

import base64
import mimetypes
import textwrap
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from oddsmith.core import progress
from oddsmith.core.errors import quoted
from oddsmith.core.storage.files import is_file, read_bytes
from oddsmith.core.storage.fingerprint import digest_of
from oddsmith.workbench.reports.pdf import typst_list, typst_text

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
MOST_PICTURE_BYTES = 5_000_000
HEADINGS_ABOVE = 2  # the report's title, and its parts'

# Indented lines are no code here, since people indent the text of a TOML file.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")


class Prose:
    def __init__(self, text: str, folder: Path) -> None:
        """Pictures are looked for in `folder`, and go into the report itself."""
        self.folder = folder
        self.files: dict[str, bytes] = {}  # the pictures, by the names that `typst` gives them
        self.tokens = _MARKDOWN.parse(textwrap.dedent(text))
        for token in self.tokens:
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(int(token.tag[1]) + HEADINGS_ABOVE, 6)}"
            if token.children:
                token.children = [self._with_picture(child) for child in token.children]

    def html(self) -> str:
        return f'<div class="prose">{_MARKDOWN.renderer.render(self.tokens, _MARKDOWN.options, {})}</div>'

    def typst(self) -> str:
        return f"#{_content(SyntaxTreeNode(self.tokens))}"

    def _with_picture(self, token: Token) -> Token:
        """A report needs no network, so any other picture is shown by its description."""
        if token.type != "image":
            return token
        name = unquote(str(token.attrs["src"]))
        kind, _ = mimetypes.guess_type(name)
        if kind not in PICTURES or not is_file(self.folder / name):
            progress.note(f"The picture {quoted(name)} is left out. Save it beside the study, as PNG, JPEG or SVG.")
            return Token("text", "", 0, content=token.content or name)
        picture = read_bytes(self.folder / name, MOST_PICTURE_BYTES)
        token.meta["file"] = digest_of(picture) + Path(name).suffix.lower()
        self.files[token.meta["file"]] = picture
        token.attrs["src"] = f"data:{kind};base64,{base64.b64encode(picture).decode()}"
        return token


def _content(node: SyntaxTreeNode) -> str:
    """Its children, as one expression of Typst."""
    return "{" + "; ".join(["[]", *map(_expression, node.children)]) + "}"


_WRAPPERS = {"paragraph": "block", "strong": "strong", "em": "emph", "s": "strike"}
_CONSTANTS = {"softbreak": '" "', "hardbreak": "linebreak()", "hr": "line(length: 100%, stroke: 0.4pt)"}


def _expression(node: SyntaxTreeNode) -> str:
    if node.type in _WRAPPERS:
        return f"{_WRAPPERS[node.type]}({_content(node)})"
    if node.type in _CONSTANTS:
        return _CONSTANTS[node.type]
    match node.type:
        case "text":
            return typst_text(node.content)
        case "code_inline":
            return f"raw({typst_text(node.content)})"
        case "fence":
            return f"block(fill: luma(243), inset: 6pt, width: 100%, raw({typst_text(node.content.rstrip())}))"
        case "heading":
            return f"heading(level: {int(node.tag[1]) - 1}, text(size: 11pt, {_content(node)}))"
        case "blockquote":
            return f"quote(block: true, {_content(node)})"
        case "bullet_list":
            return f"list{typst_list(map(_content, node.children))}"
        case "ordered_list":
            return f"enum(start: {node.attrs.get('start', 1)}, ..{typst_list(map(_content, node.children))})"
        case "link" if node.attrs["href"]:
            return f"link({typst_text(str(node.attrs['href']))}, underline({_content(node)}))"
        case "image":
            return f"box(image({typst_text(node.meta['file'])}))"
        case "table":
            return _table(node)
    return _content(node)


def _table(table: SyntaxTreeNode) -> str:
    header, *body = [row.children for section in table.children for row in section.children]
    cells = [f"strong({_content(cell)})" for cell in header]
    cells += [_content(cell) for row in body for cell in row]
    align = typst_list(str(cell.attrs.get("style", "left")).removeprefix("text-align:") for cell in header)
    look = "stroke: (x: none, top: none, bottom: 0.4pt + luma(200))"
    return f"table(columns: {len(header)}, align: {align}, {look}, ..{typst_list(cells)})"
