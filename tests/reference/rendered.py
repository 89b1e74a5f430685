"""Pages as a reader gets them: HTML from a real Markdown renderer, parsed."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_CODE_HOST = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_VOID = {"br", "wbr", "hr", "img", "input", "link", "meta"}
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


@dataclass
class Element:
    """An HTML element, whose children are elements and strings."""

    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @cached_property
    def text(self):
        parts = [c if isinstance(c, str) else c.text for c in self.children]
        return "\n" if self.tag == "br" else "".join(parts)

    @cached_property
    def elements(self):
        return [child for child in self.children if isinstance(child, Element)]

    def find(self, *tags):
        """The descendants with one of `tags`, or all of them."""
        found = []
        for child in self.elements:
            found += [child] if child.tag in tags or not tags else []
            found += child.find(*tags)
        return found

    @cached_property
    def _sections(self):
        sections, title = {}, None
        for block in self.elements:
            if block.tag in HEADINGS:
                title = block.text
            else:
                sections.setdefault(title, Element("section")).children.append(block)
        return sections

    def section(self, title):
        """What stands between a heading and the next."""
        return self._sections[title]

    def rows(self):
        rows = [[cell.text for cell in row.find("td")] for row in self.find("tr")]
        return [row for row in rows if row]

    def links(self):
        return [(link.text, link.attributes["href"]) for link in self.find("a")]


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("page")]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, dict(attrs))
        self.open[-1].children.append(element)
        self.open += [] if tag in _VOID else [element]

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse_html(text):
    parser = _Parser()
    parser.feed(text)
    parser.close()
    (page,) = parser.open
    return page


def on_code_host(markdown):
    """Renders as GitHub does, with its rule for the anchors of headings."""
    page = parse_html(_CODE_HOST.render(markdown))
    for heading in page.find(*HEADINGS):
        anchor = re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-")
        heading.attributes["id"] = anchor
    return page


def read_reference(package):
    root = package / "api-docs"
    return {
        path.relative_to(root).as_posix(): on_code_host(path.read_text("utf-8"))
        for path in root.rglob("*.md")
        if path.is_file()
    }


def follow(pages, origin, href):
    """The path of the page that a link leads to, and the heading on it."""
    path, _, anchor = href.partition("#")
    path = posixpath.join(posixpath.dirname(origin), path) if path else origin
    path = posixpath.normpath(path)
    assert path in pages, f"{origin}: {href}"
    headings = [block for block in pages[path].elements if block.tag in HEADINGS]
    found = [h for h in headings if h.attributes["id"] == anchor or not anchor]
    assert found, f"{origin}: {href}"
    return path, found[0]


def check_links(pages, by_name=True):
    """Links lead to what they name, anchors are distinct, and no page is an orphan."""
    reached = set()
    for origin, page in pages.items():
        anchors = Counter(h.attributes["id"].lower() for h in page.find(*HEADINGS))
        assert max(anchors.values()) == 1, f"{origin}: {anchors.most_common(1)}"
        # Other links are worded freely, such as those that a comment makes.
        as_code = {link for code in page.find("code") for link in code.links()}
        as_code |= {
            (a.text, a.attributes["href"]) for a in page.find("a") if a.find("code")
        }
        for text, href in set(page.links()):
            if href.lower().startswith(("http://", "https://")):
                continue
            path, heading = follow(pages, origin, href)
            reached.add(path)
            if by_name and (text, href) in as_code and re.fullmatch(r"[\w.]+", text):
                name = text.rpartition(".")[2].rstrip("_").removesuffix("OrBuilder")
                assert name in heading.text, f"{origin}: {href}"
    assert reached == pages.keys()
