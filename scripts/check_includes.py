"""Checks that each library folder includes only the folders beneath it. Paths start at the root."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MAY_INCLUDE = {
    "autograd": [],
    "nn": ["autograd"],
    "optim": ["autograd"],
    "data": ["autograd"],
    "models": ["autograd", "nn", "optim", "data"],
    "viz": [],
    "cli": ["autograd", "nn", "optim", "data", "models", "viz"],
}
FOLDERS = {*MAY_INCLUDE, "tests", "bench", "tutorials"}
KERNELS_ONLY = ("Eigen/", "unsupported/Eigen/", "cblas.h")
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def faults(path: Path) -> Iterator[str]:
    folder = path.parts[0]
    if folder not in MAY_INCLUDE:
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not (match := INCLUDE.match(line)):
            continue
        bracket, header = match.groups()
        other = header.split("/")[0]
        if ".." in header or (bracket == '"' and other not in FOLDERS):
            yield f"{path}:{number}: the path {header} must start at the project's root"
        elif other in FOLDERS and other not in [folder, *MAY_INCLUDE[folder]]:
            yield f"{path}:{number}: {folder}/ may not include {header}"
        elif header.startswith(KERNELS_ONLY) and path.parts[:2] != ("autograd", "kernels"):
            yield f"{path}:{number}: only autograd/kernels/ may include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or 0)
