"""tidy.py BUILD_DIRECTORY: runs clang-tidy on each source file of a configured build, unless it has passed before.

A success is cached under a hash of the tool's version, its configuration, the compile command, and the content of the
file and all its includes. Paths are relative to the checkout, so checkouts share the cache.
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gpscope-clang-tidy"
CLANG = os.path.realpath(shutil.which("clang-22") or "clang-22")  # the tools read its configuration files
CLANG_TIDY = "clang-tidy-22"
PRECOMPILED_HEADER = "cmake_pch.hxx"


@dataclass(frozen=True)
class Unit:
    """A translation unit, with its command for Clang."""

    file: Path
    arguments: tuple[str, ...]


def convert_gcc_command(command: str) -> tuple[str, ...]:
    """The build has checked GCC's warnings, and Clang needs precompiled headers of its own."""
    arguments = [argument.replace(".hxx.gch", ".hxx.pch") for argument in shlex.split(command)[1:]]
    return (CLANG, "--driver-mode=g++", *arguments, "-Wno-error")


def create_cuda_command(file: Path, nvcc: Path, build_directory: Path) -> tuple[str, ...]:
    """Clang cannot read nvcc's options, and includes a header that CUDA 13 no longer has."""
    (build_directory / "texture_fetch_functions.h").touch()
    toolkit = nvcc.resolve().parent.parent
    return (
        *(CLANG, "-x", "cuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-std=c++20", "-Wno-unknown-cuda-version"),
        *(f"-I{ROOT}/engine", "-isystem", f"{toolkit}/include/cccl", "-idirafter", str(build_directory)),
        *("-c", str(file)),
    )


def read_units(build_directory: Path) -> list[Unit]:
    units = {}
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.suffix == ".cu":
            nvcc = Path(shlex.split(entry["command"])[0])
            units[file] = Unit(file, create_cuda_command(file, nvcc, build_directory))
        elif file.is_relative_to(build_directory) == file.name.startswith(PRECOMPILED_HEADER):
            units[file] = Unit(file, convert_gcc_command(entry["command"]))
    return list(units.values())


def write_database(units: list[Unit], build_directory: Path) -> Path:
    path = build_directory / "clang" / "compile_commands.json"
    path.parent.mkdir(exist_ok=True)
    entries = [{"directory": str(build_directory), "file": str(u.file), "arguments": u.arguments} for u in units]
    path.write_text(json.dumps(entries))
    return path


def scan_includes(database: Path) -> dict[Path, list[str]]:
    """Returns the files that each translation unit reads, itself included."""
    output = subprocess.check_output(
        ["clang-scan-deps-22", f"--compilation-database={database}", "--format=experimental-full"]
    )
    commands = [unit["commands"][0] for unit in json.loads(output)["translation-units"]]
    return {Path(command["input-file"]): command["file-deps"] for command in commands}


@functools.cache
def hash_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def compute_cache_path(unit: Unit, includes: list[str], configuration: str) -> Path:
    lines = [configuration, *unit.arguments, *(f"{path} {hash_file(path)}" for path in includes)]
    return CACHE_DIRECTORY / hashlib.sha256("\n".join(lines).replace(str(ROOT), "").encode()).hexdigest()


def precompile_header(unit: Unit, build_directory: Path) -> None:
    subprocess.run([*unit.arguments, "-w", "-fpch-instantiate-templates"], cwd=build_directory, check=True)


def check_unit(unit: Unit, database: Path) -> bool:
    """Prints the findings, and returns whether there are none."""
    # Device code declares registers and shared memory as C arrays.
    options = ["--checks=-modernize-avoid-c-arrays"] if unit.file.suffix == ".cu" else []
    result = subprocess.run(
        [CLANG_TIDY, "--quiet", "-p", database.parent, *options, unit.file], capture_output=True, text=True
    )
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build_directory: Path) -> int:
    all_units = read_units(build_directory)
    headers = [unit for unit in all_units if unit.file.name.startswith(PRECOMPILED_HEADER)]
    units = [unit for unit in all_units if unit not in headers]
    if not any(unit.file.suffix == ".cu" for unit in units):
        print("Without nvcc, the CUDA code is not checked.")
    for path in build_directory.rglob(f"{PRECOMPILED_HEADER}.pch"):
        path.unlink()  # it would hide its includes from the scan

    database = write_database(units, build_directory)
    start_time = time.time()
    includes = scan_includes(database)
    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True)
    configuration = version + hash_file(str(ROOT / ".clang-tidy")) + hash_file(__file__)
    cache_paths = {unit: compute_cache_path(unit, includes[unit.file], configuration) for unit in units}
    pending = [unit for unit in units if not cache_paths[unit].exists()]
    print(f"clang-tidy: {len(pending)} files to check, {len(units) - len(pending)} cached.", flush=True)

    def check_and_cache(unit: Unit) -> bool:
        has_passed = check_unit(unit, database)
        # A file that was edited after it was hashed has not been checked in that version.
        if has_passed and all(Path(path).stat().st_mtime < start_time for path in includes[unit.file]):
            cache_paths[unit].touch()
        return has_passed

    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda header: precompile_header(header, build_directory), headers if pending else []))
        results = list(pool.map(check_and_cache, pending))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
