"""Checks that relative links and pictures in Markdown lead to a file, and to a heading if they name one."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

FENCED = re.compile(r"^ *(```+|~~~+|\$\$(?=\n)).*?^ *\1", re.MULTILINE | re.DOTALL)
CODE_OR_MATHS = re.compile(r"(`+|\$\$?).+?\1")
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|\b(?:href|src|srcset)="([^"]+)"|^\[[^^\]][^\]]*\]: +(\S+)')


def prose(path: Path) -> str:
    """The text with its code blocks blanked, and its line numbers kept."""
    return FENCED.sub(lambda block: "\n" * block[0].count("\n"), path.read_text(encoding="utf-8"))


def anchors(path: Path) -> set[str]:
    """GitHub's names for the headings: lower case, no punctuation, hyphens for spaces, repeats numbered."""
    text = prose(path)
    names = Counter(
        re.sub(r"\]\(.*?\)|[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
        for heading in re.findall(r"^#+ (.*)", text, re.MULTILINE)
    )
    repeats = {f"{name}-{n}" for name, count in names.items() for n in range(1, count)}
    return {*names, *repeats, *re.findall(r'\b(?:id|name)="([^"]+)"', text)}


def faults(path: Path) -> Iterator[str]:
    for number, line in enumerate(prose(path).splitlines(), start=1):
        for groups in LINK.findall(CODE_OR_MATHS.sub("", line)):
            link = urlsplit("".join(groups))
            if link.scheme or link.netloc:
                continue
            target = path.parent / unquote(link.path) if link.path else path
            if not target.exists():
                yield f"{path}:{number}: there is no {link.path}"
            elif link.fragment and target.suffix == ".md" and unquote(link.fragment) not in anchors(target):
                yield f"{path}:{number}: {target.name} has no heading #{link.fragment}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or 0)
