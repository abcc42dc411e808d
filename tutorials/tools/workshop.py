"""Compiles one answer to one exercise, links it with the chapter's tests, and judges it."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from blocks import ROOT
from exercises import Exercise
from limits import run_limited
from toolchain import COMPILER_LIMITS, Toolchain, Verdict, included_files, read_settings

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


class Workshop(Toolchain):
    def __init__(self, build: Path) -> None:
        settings = read_settings(build / "course" / "toolchain.txt")
        super().__init__(
            build.resolve() / "course", [settings["compiler"], "-pthread", *shlex.split(settings["flags"])]
        )
        self.nm = settings["nm"]
        self.flags += [f"-I{folder}" for folder in settings["includes"].split(";") if folder]
        self.flags += [f"-I{ROOT}", "-ffunction-sections", "-fdata-sections"]
        # The first chapters are checked before the later libraries are built.
        libraries = [Path(name) for name in settings["libraries"].split(";") if Path(name).exists()]
        self.linking = [str(library) for library in libraries] + ["-ldl"]
        self.linking += [f"-Wl,-rpath,{library.parent}" for library in libraries if library.suffix != ".a"]
        if sys.platform == "darwin":
            self.linking += ["-Wl,-dead_strip"]
        else:  # of two main functions the first is kept, so one left in an answer does no harm
            self.linking += ["-Wl,--gc-sections", "-Wl,--allow-multiple-definition"]

    def tests_of(self, exercise: Exercise) -> Path:
        tests = self.folder / f"{exercise.folder.parent.name}.o"
        self.precompile(PRELUDE)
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

    def judge(self, exercise: Exercise, source: Path, seeds: list[int], keep: bool = False) -> Verdict:
        """The first failure among the seeds, if any. `keep` leaves the program in build/course/, for a debugger."""
        with tempfile.TemporaryDirectory() as scratch:
            program = (self.folder if keep else Path(scratch)) / f"test-{exercise.name}"
            if refusal := self.build(exercise, source, program, debug=keep):
                return refusal
            for seed in seeds:
                if not (verdict := self.run([str(program), str(seed)], exercise.seconds)).passed:
                    break
            return verdict

    def judge_text(self, exercise: Exercise, text: bytes, seeds: list[int]) -> Verdict:
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, exercise.starter.name)
            source.write_bytes(text)
            verdict = self.judge(exercise, source, seeds)
        return Verdict(verdict.kind, verdict.report.replace(f"{scratch}/", ""))
