"""From a Markdown file's bytes to a lesson."""

from difflib import get_close_matches
from itertools import groupby

import chardet
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from somlab.app.lessons import blocks
from somlab.app.lessons.blocks import Block
from somlab.app.lessons.lesson import Lesson, MistakeError, Section
from somlab.app.limits import Limits
from somlab.core import InputError

KINDS = ("scene", "question", "claims", "challenge")

# Raw HTML stays text. The Content Security Policy would block a picture from elsewhere.
_markdown = MarkdownIt("js-default", {"typographer": True}).disable(["image", "replacements"])


def inline(text: str) -> Markup:
    return Markup(_markdown.renderInline(text))


def read_lesson(file: str, content: bytes, limits: Limits) -> Lesson:
    """Raises a MistakeError, which names the file, the line and the cause."""
    found = chardet.detect(
        content, max_bytes=len(content) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB
    )
    text = content.decode(found["encoding"] or "utf-8", errors="replace")
    # A pasted no-break space would unmake a heading or a setting. `&nbsp;` still gives one.
    tokens = _markdown.parse(text.replace("\N{NO-BREAK SPACE}", " "))
    if not tokens or tokens[0].tag != "h1" or not tokens[1].content:
        raise MistakeError(file, 1, "A lesson begins with its title, as in “# Growing maps”.")
    title, body = _plain(tokens[1]), tokens[3:]
    summary = _plain(body[1]) if body and body[0].tag == "p" else ""

    groups: list[list[Token]] = [[]]
    for token in body:
        if token.type == "heading_open" and token.tag in ("h1", "h2") and token.level == 0:
            groups.append([])
        groups[-1].append(token)
    sections = [_section(file, group, limits) for group in groups if group]
    return Lesson(file, title, summary, sections)


def _plain(token: Token) -> str:
    return _html([token]).striptags()


def _html(tokens: list[Token]) -> Markup:
    for token in tokens:
        # The Content Security Policy allows no style attribute, which aligns a table's column.
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).replace("text-align:", "align-")
    return Markup(_markdown.renderer.render(tokens, _markdown.options, {}))


def _block(file: str, token: Token) -> Block:
    return Block(file, token.map[0] + 1 if token.map else 1, token.content)


def _kind(file: str, token: Token) -> str | None:
    word = token.info.strip().lower() if token.type == "fence" else ""
    close = get_close_matches(word, KINDS, n=1, cutoff=0.8)
    if close and word not in KINDS:
        cause = f"There is no block called “{word}”. Did you mean “{close[0]}”?"
    elif close and token.level:
        cause = f"A {word} block cannot stand inside a list or a quotation."
    else:
        return word if close else None
    raise MistakeError(file, _block(file, token).line, cause)


def _section(file: str, tokens: list[Token], limits: Limits) -> Section:
    section = Section()
    if tokens[0].tag in ("h1", "h2"):
        section.heading, tokens = _html([tokens[1]]), tokens[3:]
    kinds = [_kind(file, token) for token in tokens]
    for index, kind in enumerate(kinds):
        if kind in ("scene", "question", "challenge") and kind in kinds[:index]:
            cause = f"A section has one {kind} at most. Put a “## Heading” before this one."
            raise MistakeError(file, _block(file, tokens[index]).line, cause)

    stage = _block(file, tokens[kinds.index("scene")]) if "scene" in kinds else None
    if stage:
        with stage.blaming():
            document = blocks.read_stage(stage, section, limits)
    for kind, pairs in groupby(zip(kinds, tokens, strict=True), key=lambda pair: pair[0]):
        run = [token for _, token in pairs]
        if kind is None:
            section.parts.append(_html(run))
        elif kind != "scene":
            for token in run:
                _add(kind, _block(file, token), section, limits)
    if stage:
        with stage.blaming():
            section.fragment = blocks.embed_fragment(document, section.challenge)
    return section


def _add(kind: str, block: Block, section: Section, limits: Limits) -> None:
    with block.blaming():
        if kind == "question":
            section.parts.append(blocks.read_question(block))
        elif not section.scene:
            raise InputError(f"A {kind} block needs a scene block under the same heading.")
        elif kind == "claims":
            section.claims += blocks.read_claims(block, section.scene, limits)
        else:
            section.parts.append(blocks.read_challenge(block, section.scene, limits))
