#!/usr/bin/env python3
"""Runs clang-tidy on every core: tidy.py CLANG_TIDY BUILD_FOLDER FILE...

Nearly all of clang-tidy's time goes on the standard library's and GoogleTest's headers, so the
files of one folder are joined and checked as one. Joining can make two private names clash, so
whatever a joined check objects to is checked again alone, and only that verdict counts. Headers
are checked through the files that include them. What has passed is not checked again until it,
a header of it, the rules or clang-tidy changes. That is remembered in the user's cache folder,
for all checkouts.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JOINED = "joined-for-tidy.cpp"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "karst", "tidy-passed")
# Each is an empty file. A run over the whole project needs a few hundred.
MAX_PASSED = 10_000

Command = tuple[str, ...]


def run(
    command: list[str], text: str | None = None, folder: Path | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=text, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )


def read_commands(build: Path) -> dict[Path, Command]:
    """For each source file: its compiler and flags, without the input and the output."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [word for word in words[: words.index("-o")] if word != "-Werror"]
        commands[Path(entry["file"]).resolve()] = tuple(flags)
    return commands


def borrowed_command(commands: dict[Path, Command]) -> Command:
    """For a file that this build leaves out: a test's flags, and all the project's folders."""
    test = next(flags for file, flags in commands.items() if file.is_relative_to(ROOT / "tests"))
    folders = {flag for flags in commands.values() for flag in flags if flag.startswith("-I")}
    return (*test, f"-I{ROOT / 'bench'}", *sorted(folders))


def preprocess(files: list[Path], command: Command) -> str | None:
    """All the text that a compiler reads for the files, or None if it cannot."""
    flags = ["-E", "-C", "-dD", "-x", "c++", "-"]
    result = run([*command, *flags], join(files), files[0].parent)
    return result.stdout if result.returncode == 0 else None


def text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8") + "\n"


def join(files: list[Path]) -> str:
    return "".join(map(text_of, files))


def files_at(lines: list[int], files: list[Path]) -> list[Path]:
    """Those of the files that hold one of these lines of their joined text."""
    found, first = [], 1
    for file in files:
        end = first + text_of(file).count("\n")
        if any(first <= line < end for line in lines):
            found.append(file)
        first = end
    return found


def forget_oldest() -> None:
    """Keeps the passes that were used last."""
    with suppress(FileNotFoundError):  # Another checkout is doing the same.
        stamps = sorted(PASSED.iterdir(), key=lambda stamp: stamp.stat().st_mtime)
        for stamp in stamps[:-MAX_PASSED]:
            stamp.unlink()


class Tidy:
    def __init__(self, program: str, sources: list[Path]) -> None:
        self.program = program
        configs = {folder / ".clang-tidy" for source in sources for folder in source.parents}
        rules = [file for file in sorted(configs) if file.is_file()] + [Path(__file__)]
        self.rules = run([program, "--version"]).stdout + join(rules)

    def check(self, files: list[Path], command: Command) -> str:
        """The findings in files of one folder, as text; empty if there are none."""
        if not files:
            return ""
        text = preprocess(files, command)
        inputs = f"{self.rules}{command}{files}{join(files)}{text}".replace(str(ROOT), "ROOT")
        stamp = PASSED / hashlib.sha256(inputs.encode()).hexdigest()
        if text is not None and stamp.exists():
            findings = ""
        elif len(files) == 1:
            findings = self.invoke(files[0], command)
        else:
            findings = self.check_together(files, command)
        if not findings:
            stamp.touch()
        return findings

    def check_together(self, files: list[Path], command: Command) -> str:
        findings = self.invoke_joined(files, command)
        if not findings:
            return ""
        lines = [int(line) for line in re.findall(rf"{JOINED}:(\d+):\d+: error", findings)]
        if not lines and "[clang-diagnostic" not in findings:
            return findings  # All in headers, which joining does not change.
        # After a clash, later errors may be only its echo.
        suspects = files_at(lines[:1] if "[clang-diagnostic" in findings else lines, files) or files
        alone = "".join(self.check([file], command) for file in suspects)
        return alone + self.check([file for file in files if file not in suspects], command)

    def invoke_joined(self, files: list[Path], command: Command) -> str:
        # It seems to lie beside its parts, so that it finds their headers and their rules.
        name = files[0].parent / JOINED
        with tempfile.TemporaryDirectory() as scratch:
            content, overlay = Path(scratch, "content"), Path(scratch, "overlay")
            content.write_text(join(files), encoding="utf-8")
            entry = {"type": "file", "name": str(name), "external-contents": str(content)}
            layout = {"version": 0, "use-external-names": False, "roots": [entry]}
            overlay.write_text(json.dumps(layout))
            return self.invoke(name, command, f"--vfsoverlay={overlay}")

    def invoke(self, file: Path, command: Command, *options: str) -> str:
        flags = [*command[1:], "-Werror", "-Wno-unknown-warning-option", "-ferror-limit=0"]
        result = run([self.program, "--quiet", *options, str(file), "--", *flags])
        if result.returncode == 0:
            return ""
        return result.stdout or f"{file}: {self.program} failed\n{result.stderr}"


def plan(sources: list[Path], commands: dict[Path, Command]) -> list[tuple[list[Path], Command]]:
    """Pairs of files to check as one and their command, the largest first."""
    groups: defaultdict[tuple[Path, Command], list[Path]] = defaultdict(list)
    for source in sources:
        command = commands.get(source) or borrowed_command(commands)
        is_optional = source not in commands and source.is_relative_to(ROOT / "bench")
        if is_optional and preprocess([source], command) is None:
            print(f"Skipped {source.relative_to(ROOT)}: ./dev bench installs its headers.")
            continue
        # A macro may set up a header, which it can do only if it comes first.
        has_macros = re.search(r"^\s*#\s*define", text_of(source), re.MULTILINE)
        groups[source if has_macros else source.parent, command].append(source)
    batches = [(files, command) for (_, command), files in groups.items()]
    return sorted(batches, key=lambda batch: -len(join(batch[0])))


def main(program: str, build: str, *names: str) -> int:
    sources = sorted(Path(name).resolve() for name in names if name.endswith(".cpp"))
    batches = plan(sources, read_commands(Path(build)))
    tidy = Tidy(program, sources)
    PASSED.mkdir(parents=True, exist_ok=True)
    print(f"{program}: {sum(len(files) for files, _ in batches)} files", flush=True)
    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for findings in pool.map(lambda batch: tidy.check(*batch), batches):
            print(findings, end="", flush=True)
            failed = failed or bool(findings)
    forget_oldest()
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
