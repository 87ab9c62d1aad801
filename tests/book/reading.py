"""Reads a book back as a browser would."""

from html.parser import HTMLParser

import rulewright
from rulewright.book import page

_INLINE = {"a", "var", "span", "b", "small", "code", "i"}
_VOID = {"meta", "br"}


class Book(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.elements, self._open, self._texts = html, [], [], {None: []}
        self.feed(html)
        assert self._open == []

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.elements.append((tag, attributes))
        if tag not in _VOID:
            self._open.append((tag, attributes.get("id")))

    def handle_endtag(self, tag):
        self.handle_data("" if tag in _INLINE else " ")
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        if not any(tag in ("style", "svg", "pre") for tag, _ in self._open):
            for anchor in {None, *(anchor for _, anchor in self._open)}:
                self._texts.setdefault(anchor, []).append(data)

    def text(self, anchor=None):
        """Without pictures and folded source."""
        return " ".join("".join(self._texts[anchor]).split())

    def all(self, attribute):
        return [given[attribute] for _, given in self.elements if attribute in given]


def book_of(text, language=None, **options):
    return Book(page(rulewright.loads(text, options=options, language=language)))
