"""Finds, in the named shell scripts, what macOS lacks: its bash is 3.2, and its tools are BSD's.

It only matches known patterns, so passing it is weaker than running on a Mac.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

OPTIONS = r"(?: +-[\w-]+)* +"  # those before the one in question
LACKING = {
    "bash 3.2 lacks this command": r"\b(mapfile|readarray|coproc|compopt|wait -n)\b|\bread"
    + OPTIONS
    + r"-\w*[iN]",
    "bash 3.2 lacks this kind of variable": r"\b(declare|local|typeset)" + OPTIONS + r"-\w*[Aglnu]",
    "bash 3.2 lacks this variable": r"\b(BASHPID|EPOCHSECONDS|EPOCHREALTIME|SRANDOM)\b",
    "bash 3.2 lacks this option": r"\b(globstar|lastpipe|inherit_errexit)\b|\[\[? (! )?-v ",
    "bash 3.2 lacks this expansion": r"\$\{\w+(\[[^]]*\])?(\^|,|@[A-Za-z]|:\d*:-\d)|\$\{\w+\[-\d|\{0\d+\.\.",
    "bash 3.2 lacks this operator": r"\|&|&>>|;&|(?<!\$)\{\w+\}[<>]",
    "bash 3.2 reads this differently": r"\$\{[@*]\}|\$\{\w+:-.*\\\}|(source|\.) <\(|\$\(case\b",
    "macOS lacks this program": r"(^|[|;&(]) *(timeout|tac|shuf|realpath|md5sum|sha256sum|nproc|free|ldd)\b(?!.*\|\|)",
    "BSD's sed differs": r"\bsed" + OPTIONS + r"(-i |-[rz]\b|--\w)|\bsed .*\\[+?|wsb]",
    "BSD's tool lacks this option": (
        r"\b(cp|mv|rm|ln|ls|mkdir|mktemp|cut|head|tail|wc|date|stat|du|xargs)" + OPTIONS + r"--\w"
        r"|\b(grep -\w*P|readlink -f|stat -c|date -d|xargs -d|head -[nc] -|(cp|mv) -[tT]|ln -\w*r|du -\w*b)"
        r"|\bfind .* -(printf|regextype)\b"
    ),
}


def faults(path: Path) -> Iterator[str]:
    text = path.read_text(encoding="utf-8")
    # Under `set -u`, bash 3.2 stops at "${name[@]}" if the array is empty. So a script that starts an array
    # empty must ask for its length, or turn the option off.
    risky = [] if "set -eo pipefail" in text else re.findall(r"(\w+)=\(\)", text)
    unguarded = [name for name in risky if f"${{#{name}[@]}}" not in text]
    for number, line in enumerate(text.splitlines(), start=1):
        code = re.sub(r"(^|\s)#.*", "", line)
        for problem, pattern in LACKING.items():
            if match := re.search(pattern, code):
                yield f"{path}:{number}: {problem}: {match.group().strip()}"
        for name in unguarded:
            if re.search(r"\$\{" + name + r"\[[@*]\]", code):
                yield f"{path}:{number}: bash 3.2 stops here if {name} is empty"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or 0)
