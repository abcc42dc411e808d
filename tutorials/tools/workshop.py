"""Compiles one answer to one exercise, links it with the chapter's tests, and judges it."""

import fcntl
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from blocks import ROOT, BookError
from exercises import Exercise
from limits import MEGABYTE, Ending, Limits, run_limited

# Parsed once and included in every file, which then compiles several times sooner.
PRELUDE = "".join(
    f"#include <{header}>\n"
    for header in (
        "algorithm",
        "cmath",
        "map",
        "numeric",
        "set",
        "nn/module.hpp",
        "tutorials/common/exercise.hpp",
    )
)
# It names one test. The linker drops the others, and with them any need for the other exercises' code.
MAIN = """namespace exercise {{ int run(void (*test)(), int argc, char** argv); }}
void test_{0}();
int main(int argc, char** argv) {{ return exercise::run(test_{0}, argc, argv); }}
"""
COMPILER_LIMITS = Limits(seconds=60, memory=4096 * MEGABYTE, file_size=1024 * MEGABYTE)
TEST_MEMORY = 2048 * MEGABYTE


@dataclass(frozen=True)
class Verdict:
    kind: str  # "passed", "failed", "forbidden" or "unbuilt"
    report: str = ""

    @property
    def passed(self) -> bool:
        return self.kind == "passed"


def included_files(output: Path) -> list[Path]:
    """What the compiler read to make `output`, from the rule for make that it wrote beside it."""
    rule = Path(f"{output}.d").read_text(errors="surrogateescape").replace("\\\n", " ").split(": ", 1)[1]
    return [Path(re.sub(r"\\([ #])", r"\1", name)) for name in re.findall(r"(?:\\ |\S)+", rule)]


def explain(ending: Ending, seconds: int) -> str:
    """Why a test program reached no verdict."""
    if ending.status >= 0:
        return (
            f"The program exited, with status {ending.status}, before the test was over. Remove any exit()."
        )
    if ending.status == -signal.SIGXCPU:
        return f"It did not finish within its limit of {seconds} s. Look for an endless loop."
    if ending.status == -signal.SIGXFSZ:
        return "It printed or wrote too much. Look for an endless loop."
    cause = signal.strsignal(-ending.status)
    return f"It crashed ({cause}). Look for an index out of range, a missing return, or deep recursion."


class Workshop:
    def __init__(self, build: Path) -> None:
        self.folder = build.resolve() / "course"
        lines = (self.folder / "toolchain.txt").read_text().splitlines()
        settings = dict(line.split("=", 1) for line in lines)
        self.nm = settings["nm"]
        self.compiler = [settings["compiler"], "-pthread", *shlex.split(settings["flags"])]
        self.flags = ["-std=c++20", "-O0", "-Wall", "-Wno-sign-compare", "-Werror=return-type", f"-I{ROOT}"]
        self.flags += [f"-I{folder}" for folder in settings["includes"].split(";") if folder]
        self.flags += ["-D_GLIBCXX_ASSERTIONS", "-ffunction-sections", "-fdata-sections"]
        # The first chapters are checked before the later libraries are built.
        libraries = [Path(name) for name in settings["libraries"].split(";") if Path(name).exists()]
        self.linking = [str(library) for library in libraries] + ["-ldl"]
        self.linking += [f"-Wl,-rpath,{library.parent}" for library in libraries if library.suffix != ".a"]
        if sys.platform == "darwin":
            self.linking += ["-Wl,-dead_strip"]
        else:  # of two main functions the first is kept, so one left in an answer does no harm
            self.linking += ["-Wl,--gc-sections", "-Wl,--allow-multiple-definition"]
        if sys.platform == "linux" and shutil.which("ld.gold"):
            self.linking += ["-fuse-ld=gold"]  # several times quicker
        self.memory = None if "-fsanitize" in settings["flags"] else TEST_MEMORY
        self.prelude = self.folder / "prelude.hpp"
        self.precompiled = self.folder / "prelude.hpp.gch"

    def compile(self, source: Path, output: Path, *options: str) -> Ending:
        command = [*self.compiler, *self.flags, *options, "-MMD", "-MF", f"{output}.d", "-MT", "output"]
        return run_limited([*command, "-c", str(source), "-o", str(output)], COMPILER_LIMITS, output.parent)

    def keep_compiled(self, source: Path, output: Path, *options: str) -> None:
        """Compiles one of the course's own files, unless that was done since it last changed."""
        stamp = Path(f"{output}.command")
        command = shlex.join([*self.compiler, *self.flags, *options, str(source)])
        if output.exists() and stamp.exists() and stamp.read_text() == command:
            inputs = [self.precompiled, *included_files(output)]
            if all(path.exists() and path.stat().st_mtime <= output.stat().st_mtime for path in inputs):
                return
        stamp.unlink(missing_ok=True)
        ending = self.compile(source, output, *options)
        if ending.status != 0:
            raise BookError(f"{source} does not compile:\n{ending.output}")
        stamp.write_text(command)

    def tests_of(self, exercise: Exercise) -> Path:
        tests = self.folder / f"{exercise.folder.parent.name}.o"
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # several chapters may be checked at once
            if not self.prelude.exists() or self.prelude.read_text() != PRELUDE:
                self.prelude.write_text(PRELUDE)
            self.keep_compiled(self.prelude, self.precompiled, "-g", "-x", "c++-header")
        with Path(f"{tests}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.keep_compiled(exercise.folder / "tests.cpp", tests, "-include", str(self.prelude))
        return tests

    def borrowed(self, exercise: Exercise, source: Path, answer: Path) -> str | None:
        """The finished work that a compiled answer leans on. Without optimisation, every call leaves a symbol."""
        for path in included_files(answer):
            if path != source and path.resolve().match("exercises/solutions/*"):
                return "the solution's file"
        symbols = subprocess.run([self.nm, "-C", answer], capture_output=True, check=True).stdout
        names = exercise.forbidden + (() if exercise.may_use_kernels else ("heed::kernels",))
        return next(
            (name for name in names if re.search(re.escape(name).encode() + rb"(?!\w)", symbols)), None
        )

    def build(self, exercise: Exercise, source: Path, program: Path, debug: bool) -> Verdict | None:
        """Makes the test program, or says why not."""
        tests, answer, main = self.tests_of(exercise), Path(f"{program}.o"), Path(f"{program}-main.cpp")
        options = ["-include", str(self.prelude), "-iquote", str(exercise.folder), "-g" if debug else "-g0"]
        ending = self.compile(source, answer, *options)
        if ending.status != 0:
            return Verdict("unbuilt", f"It does not compile:\n{ending.output}")
        if name := self.borrowed(exercise, source, answer):
            return Verdict(
                "forbidden", f"It uses {name}, which does the exercise for you. Write that part yourself."
            )
        main.write_text(MAIN.format(exercise.name))
        command = [*self.compiler, str(main), str(tests), str(answer), *self.linking, "-o", str(program)]
        ending = run_limited(command, COMPILER_LIMITS, program.parent)
        if ending.status != 0:
            advice = "Keep each function's name, parameters and namespace as the starter has them."
            return Verdict("unbuilt", f"It does not link. {advice}\n{ending.output}")
        return None

    def run(self, exercise: Exercise, program: Path, seed: int) -> Verdict:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "verdict")
            limits = Limits(exercise.seconds, self.memory, 16 * MEGABYTE)
            ending = run_limited([str(program), str(seed), str(file)], limits, Path(scratch))
            state, _, report = (file.read_text(errors="replace") if file.exists() else "").partition("\n")
        if state == "passed" and ending.status == 0:
            kind = "passed"
        else:
            kind = "failed"
            if state != "failed":
                report = f"{explain(ending, exercise.seconds)}\n{report}"
        printed = f"\nIt printed:\n{ending.output}" if ending.output else ""
        return Verdict(kind, (report.strip() + printed).strip())

    def judge(self, exercise: Exercise, source: Path, seeds: list[int], keep: bool = False) -> Verdict:
        """The first failure among the seeds, if any. `keep` leaves the program in build/course/, for a debugger."""
        with tempfile.TemporaryDirectory() as scratch:
            program = (self.folder if keep else Path(scratch)) / f"test-{exercise.name}"
            if refusal := self.build(exercise, source, program, debug=keep):
                return refusal
            for seed in seeds:
                if not (verdict := self.run(exercise, program, seed)).passed:
                    break
            return verdict

    def judge_text(self, exercise: Exercise, text: bytes, seeds: list[int]) -> Verdict:
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, exercise.starter.name)
            source.write_bytes(text)
            verdict = self.judge(exercise, source, seeds)
        return Verdict(verdict.kind, verdict.report.replace(f"{scratch}/", ""))
