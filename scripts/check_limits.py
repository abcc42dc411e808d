"""Checks the figures in docs/limits.md against the code.

A table's row is | what | figures | links |. The text of a link is the name of a constant in the linked file,
or else a piece of that file's code with the numbers in it. They must give the row's figures, in order.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROW = re.compile(r"\|.*\|(.*)\|(.*)\|")
LINK = re.compile(r"\[`([^`]+)`\]\(([^)]+)\)")
NUMBER = r"\b\d+(?:[,']\d{3})*(?:\.\d+)?(?:e-?\d+)?"
FIGURE = re.compile(rf"({NUMBER})(?:\^(\d+))?(?: ([KMG]iB))?")  # 4,096 or 2^40 or 64 MiB
VALUE = re.compile(rf"(?:\w+\{{)?({NUMBER})\}}?(?: << (\d+))?")  # 4'096 or Index{1} << 40
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def number(text: str) -> float:
    return float(re.sub("[,']", "", text))


def stated(cell: str) -> list[float]:
    return [number(base) ** int(power or 1) * UNITS[unit] for base, power, unit in FIGURE.findall(cell)]


def in_code(quoted: str, path: Path) -> list[float]:
    code = re.sub("//.*", "", path.read_text(encoding="utf-8"))
    if not quoted.isidentifier():
        if not re.search(rf"(?<![\w.']){re.escape(quoted)}(?![\w.'])", code):
            raise ValueError(f"{path.name} does not contain `{quoted}`")
        return [number(text) for text in re.findall(NUMBER, quoted)]
    definitions = re.findall(rf"constexpr [^;]*\b{quoted} = ([^,;]+)", code)
    if len(definitions) != 1 or not (value := VALUE.fullmatch(definitions[0])):
        raise ValueError(f"{path.name} must define the constant {quoted} once, as a number")
    return [number(value[1]) * 2 ** int(value[2] or 0)]


def check_row(figures: str, links: str, folder: Path) -> None:
    values = [value for quoted, file in LINK.findall(links) for value in in_code(quoted, folder / file)]
    if not values:
        raise ValueError("link to the limit's constant, as in [`max_columns`](../data/reading/rows.hpp)")
    if values != stated(figures):
        found = " and ".join(f"{value:,.15g}" for value in values)
        raise ValueError(f"the page says {figures.strip()}, but the code says {found}")


def faults(page: Path) -> Iterator[str]:
    for line_number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), start=1):
        if (row := ROW.fullmatch(line.strip())) and row[1].strip(" -:") not in ("", "Limit"):
            try:
                check_row(row[1], row[2], page.parent)
            except (ValueError, OSError) as error:
                yield f"{page}:{line_number}: {error}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or 0)
