"""Heed's `words` tokeniser (data/text/tokenizer.cpp), as one regular expression."""

import re
import sys
import unicodedata

MARKER = "￭"
ACCENTS = "".join(c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c).startswith("M"))
LETTER = rf"(?:[^\W_]|[{ACCENTS}])"
ENDING = rf"(?ai:s|t|d|m|re|ve|ll)(?!{LETTER})"
TOKEN = re.compile(
    rf"""(?P<word> (?: {LETTER} | (?<=[0-9])[.,](?=[0-9]) )+ (?: ['’] (?={LETTER}) (?!{ENDING}) )? )
         (?P<ending> ['’]{ENDING} )?
       | (?P<punctuation> &(?:apos|quot|amp|lt|gt); | \.+ | \S )""",
    re.VERBOSE,
)


def tokenize(text: str) -> list[str]:
    """Where two tokens touch, the second takes the marker, unless it is a word."""
    tokens: list[str] = []
    for chunk in re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text)).split():
        for match in TOKEN.finditer(chunk):
            joint = MARKER if match.start() > 0 else ""
            if match["punctuation"]:
                tokens.append(joint + match["punctuation"].replace(MARKER, "<marker>"))
                continue
            if joint:
                tokens[-1] += joint
            tokens.append(match["word"])
            if match["ending"]:
                tokens.append(MARKER + match["ending"])
    return tokens
