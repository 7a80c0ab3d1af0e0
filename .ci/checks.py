"""The checks that need no linker. Name some, or none for all: layout, tidy, levels, benchmarks, docs, headers."""

import os
import platform
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "checks"
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-march=native",
         f"-I{ROOT}/include", f"-I{ROOT}/tests", f"-I{ROOT}/cli", "-isystem", "/usr/include/eigen3",
         '-DSWANMATCH_VERSION="0"', '-DSWANMATCH_SOURCE_DIR="."', "-DSWANMATCH_HAS_NAUTY"]
SEPARATE = "-DSWANMATCH_SEPARATE_COMPILATION"
PARSE = ["g++", "-fsyntax-only", *FLAGS]

# Only the real main may leave out its return.
PROGRAM = """#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wreturn-type"
namespace program{number} {{
{include}
}}
#pragma GCC diagnostic pop"""


class Job(NamedTuple):
    name: str
    command: list[str]


def written(name: str, text: str) -> str:
    path = WORK / f"{name}.cpp"
    path.write_text(text)
    return str(path)


def sources(*folders: str) -> list[Path]:
    return sorted(path for folder in folders for path in (ROOT / folder).rglob("*.cpp"))


def joined(name: str, files: list[Path]) -> str:
    """One file that includes them all, so that their headers are parsed once. Each program gets a namespace."""
    programs = [path for path in files if "int main(" in path.read_text() and path.parent.name != "cli"]
    lines = [line for path in programs for line in path.read_text().splitlines() if line.startswith("#include <")]
    for number, path in enumerate(files):
        include = f'#include "{path}"'
        lines.append(PROGRAM.format(number=number, include=include) if path in programs else include)
    return written(name, "\n".join(dict.fromkeys(lines)) + "\n")


def layout() -> list[Job]:
    return [Job("the layout", [sys.executable, "-B", f"{ROOT}/.ci/layout.py"])]


def tidy() -> list[Job]:
    alone = [ROOT / "tests/patterns/nauty/oracle.cpp", ROOT / "tests/io/fuzz/readers.cpp",
             ROOT / "cli/support/arguments.cpp", ROOT / "examples/own_type.cpp"]
    catch_main = ROOT / "tests/support/main.cpp"  # Two lines, which expand to all of Catch2.
    groups = {"tests": sources("tests", "cmake"), "cli": sources("cli"), "programs": sources("examples", "benchmarks")}
    files = [joined(name, [path for path in group if path not in [*alone, catch_main]])
             for name, group in groups.items()]
    return [Job(f"clang-tidy {Path(file).name}",
                ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", file, "--",
                 *FLAGS, "-DSWANMATCH_USE_TBB", SEPARATE])
            for file in [*files, *map(str, alone)]]


def levels() -> list[Job]:
    """The vector code at each level of x86-64. AVX-512 is optimised, since its warnings come from the optimiser."""
    if platform.machine() != "x86_64":
        print("levels: skipped, since this compiler does not target x86-64")
        return []
    parse = ["-fsyntax-only"]
    work = {"x86-64-v4": ["-O2", "-ftree-vectorize", "-DNDEBUG", "-S", "-o", os.devnull],
            "x86-64-v3": parse, "x86-64-v2": parse, "x86-64": parse}
    return [Job(level, ["g++", *FLAGS, "-DSWANMATCH_USE_TBB", f"-march={level}", *flags, f"{ROOT}/.ci/vector_code.cpp"])
            for level, flags in work.items()]


def benchmarks() -> list[Job]:
    return [Job("benchmarks", [*PARSE, "-DSWANMATCH_USE_TBB", SEPARATE, joined("benchmarks", sources("benchmarks"))])]


def docs() -> list[Job]:
    """A block is a whole program, or statements about two graphs `a` and `b`."""
    includes = ["#include <swanmatch/swanmatch.hpp>"]
    bodies: list[str] = []
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.S | re.M):
            includes += re.findall(r"^#include .*", block, re.M)
            code = re.sub(r"^#include .*", "", block, flags=re.M)
            if "int main(" in code:
                bodies.append(code.replace("int main(", f"int program{len(bodies)}("))
            else:
                bodies.append(f"void block{len(bodies)}(swanmatch::compact_graph a, swanmatch::compact_graph b) {{\n"
                              f"{code}}}")
    lenient = ["-Wno-unused", "-Wno-unused-parameter", "-Wno-shadow", "-Wno-return-type"]
    return [Job("the docs' code", [*PARSE, *lenient, SEPARATE, written("docs", "\n".join([*includes, *bodies]))])]


def headers() -> list[Job]:
    return [Job(str(path.relative_to(ROOT)), [*PARSE, "-include", str(path), "-xc++", os.devnull])
            for path in sorted((ROOT / "include").rglob("*.hpp"))]


def passes(job: Job) -> bool:
    done = subprocess.run(job.command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(f"FAILED: {job.name}\n{done.stdout}", flush=True)
    return done.returncode == 0


def main() -> int:
    checks: dict[str, Callable[[], list[Job]]] = {
        check.__name__: check for check in (layout, tidy, levels, benchmarks, docs, headers)}
    WORK.mkdir(parents=True, exist_ok=True)
    jobs = [job for name in sys.argv[1:] or checks for job in checks[name]()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, jobs))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
