"""Throng as it is installed, packaged, and used from other projects."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import networks
import pytest
from program import build_shared

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
EXAMPLE = ROOT / "examples" / "count"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built():
    return build_shared()


@pytest.fixture(scope="module")
def prefix(built, tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", built, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def commands(prefix):
    return re.findall(r"^  ([a-z]+) ", run(prefix / "bin" / "throng", "--help"), re.MULTILINE)


def assert_counts_two_walkers(program, folder, **options):
    rows = [f"{person} {frame} {frame / 4} {3 * person}" for person in (1, 2) for frame in range(20 * person)]
    (folder / "walks.txt").write_text("# framerate: 5 fps\n# id frame x/m y/m\n" + "\n".join(rows) + "\n")
    lines = run(program, folder / "walks.txt", **options).split()
    assert (lines[1], lines[-1], len(lines)) == ("0.00,2", "7.80,1", 41)


def assert_opens_its_own_openvino(prefix, folder):
    words = "analyze", BUILD / "vtest.avi", "--frames", "3", "--model", networks.classifier(folder / "model.onnx")
    command = [prefix / "bin" / "throng", *words, "-o", folder / "run"]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LD_DEBUG": "libs"})
    assert "its output of 1x1x3" in done.stderr
    opened = re.findall(r"calling init: (.*/libopenvino.*)", done.stderr)
    assert len(opened) >= 4
    assert all(Path(path).resolve().is_relative_to(prefix) for path in opened)


def build_example(folder, *settings):
    run("cmake", "-S", EXAMPLE, "-B", folder / "build", "-G", "Ninja", *settings)
    run("cmake", "--build", folder / "build", "--parallel", os.cpu_count())
    return folder / "build" / "count"


def test_the_installed_program_simulates_an_installed_scenario_from_any_folder(prefix, tmp_path, show):
    scenario = prefix / "share" / "throng" / "scenarios" / "bottleneck.json"
    run(prefix / "bin" / "throng", "simulate", scenario, "-o", "run", cwd=tmp_path)
    assert json.loads((tmp_path / "run" / "run.json").read_text())["simulation"]["people"]["left"] == 150
    assert show(tmp_path / "run").locator("canvas").count() > 0


def test_the_installed_program_runs_networks_without_the_build(prefix, tmp_path):
    assert_opens_its_own_openvino(prefix, tmp_path)


def test_nothing_installed_names_the_checkout(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert len(files) > 30
    assert [path for path in files if os.fsencode(ROOT) + b"/" in path.read_bytes()] == []


def test_the_library_exports_its_headers_and_nothing_else(prefix):
    headers = "".join(header.read_text() for header in (prefix / "include" / "throng").iterdir())
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", next(prefix.rglob("libthrong.so")))
    assert set(exported.split()) == set(re.findall(r"(throng_\w+)\(", headers))


def test_one_header_brings_in_all_the_others(prefix):
    folder = prefix / "include" / "throng"
    included = re.findall(r'#include "throng/(.*)"', (folder / "throng.h").read_text())
    assert {*included, "throng.h"} == {header.name for header in folder.iterdir()}


def test_a_cpp_program_links_with_every_call_and_may_include_any_header_alone(prefix, tmp_path):
    headers = sorted((prefix / "include" / "throng").iterdir())
    run("c++", "-fsyntax-only", "-I", prefix / "include", "-x", "c++", *headers)
    calls = sorted(set(re.findall(r"(throng_\w+)\(", "".join(header.read_text() for header in headers))))
    addresses = ", ".join(f"(void *){call}" for call in calls)
    (tmp_path / "main.cpp").write_text(f"#include <throng/throng.h>\nvoid *all[] = {{{addresses}}};\nint main() {{}}")
    run("c++", "-I", prefix / "include", "main.cpp", next(prefix.rglob("libthrong.so")), cwd=tmp_path)


def test_a_program_builds_with_pkg_config(prefix, tmp_path):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = run("pkg-config", "--cflags", "--libs", "throng", env=environment).split()
    run("cc", "-std=c17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", EXAMPLE / "count.c", *flags, cwd=tmp_path)
    library = next(prefix.rglob("libthrong.so")).parent
    assert_counts_two_walkers(tmp_path / "a.out", tmp_path, env={**os.environ, "LD_LIBRARY_PATH": str(library)})


def test_a_cmake_project_finds_the_installed_package(prefix, tmp_path):
    assert_counts_two_walkers(build_example(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}"), tmp_path)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    repository = tmp_path_factory.mktemp("git") / "throng"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".git", ".venv", "build", "node_modules"))
    for step in ("init --initial-branch=main", "add --all", "commit --message=Everything"):
        run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *step.split(), cwd=repository)
    return repository


@pytest.fixture
def reuse_objects(built, monkeypatch):
    """Builds take most of the library's objects from the main build, which compiled the same sources."""
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", f"{ROOT / 'tests' / 'support' / 'reuse-object'};{built}")


@pytest.mark.usefixtures("reuse_objects")
def test_a_cmake_project_fetches_the_library_from_a_git_url(repository, tmp_path):
    # A build type without flags compiles quickest.
    program = build_example(tmp_path, f"-DTHRONG_URL={repository.as_uri()}", "-DCMAKE_BUILD_TYPE=Plain")
    assert_counts_two_walkers(program, tmp_path)


@pytest.mark.usefixtures("reuse_objects")
def test_pip_installs_the_package_and_the_command_from_a_git_url(repository, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    pip = sys.executable, "-m", "pip", "--python", python, "install", "--no-deps"
    run(*pip, "--config-settings=cmake.build-type=Plain", f"git+{repository.as_uri()}", cwd=tmp_path)
    assert run(tmp_path / "venv" / "bin" / "throng", "--version").startswith("throng 0.")
    script = "import throng; print(throng.analyze(throng.DATA / 'samples/corridor.csv').trajectories.id.nunique())"
    environment = {**os.environ, "PYTHONPATH": sysconfig.get_path("purelib")}  # for pandas and the rest
    assert run(python, "-c", script, env=environment, cwd=tmp_path) == "12\n"
    (package,) = (tmp_path / "venv").rglob("site-packages/throng")
    assert (package / "py.typed").exists()
    assert_opens_its_own_openvino(package / "_native", tmp_path)


def test_missing_system_packages_get_one_line_for_apt(tmp_path):
    (tmp_path / "modules").mkdir()
    for folder in run("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":"):
        for module in Path(folder).glob("*.pc"):
            if module.stem not in ("gsl", "jansson"):
                shutil.copy(module, tmp_path / "modules")
    environment = {**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path / "modules")}
    done = subprocess.run(["cmake", "-G", "Ninja", ROOT], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "sudo apt install libgsl-dev libjansson-dev\n" in done.stderr


def test_the_debian_package_holds_the_program_and_names_what_it_needs(built, tmp_path):
    run("cpack", "--config", built / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("throng_*.deb")
    needs = {item.split()[0] for item in run("dpkg-deb", "--field", package, "Depends").split(",")}
    for start in "libavcodec", "libopencv-imgproc", "libsoup-3.0-0", "glib-networking", "fonts-dejavu-core":
        assert [name for name in needs if name.startswith(start)]
    assert not [name for name in needs if name.endswith("-dev") or name.startswith(("node", "python"))]
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root" / "usr"
    checked = run(usr / "bin" / "throng", "simulate", usr / "share/throng/scenarios/lecture-hall.json", "--check")
    assert "can be simulated" in checked
    assert_opens_its_own_openvino(usr, tmp_path)


def test_the_man_page_has_every_option_of_every_command(prefix, commands):
    done = subprocess.run(
        ["man", "--warnings", "--local-file", prefix / "share" / "man" / "man1" / "throng.1"],
        capture_output=True,
        text=True,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
    assert done.stderr == ""
    sections = dict(re.findall(r"^   throng (\w+)(.*?)(?=^   throng |^EXIT)", done.stdout, re.MULTILINE | re.DOTALL))
    assert list(sections) == commands
    for command, section in sections.items():
        options = set(re.findall(r"--[a-z][a-z-]+", run(prefix / "bin" / "throng", command, "--help")))
        assert options - {"--help"} <= set(re.findall(r"--[a-z][a-z-]+", section))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("an", ["analyze"]),
        ("analyze clip.mp4 --save", ["--save-flow", "--save-masks"]),
        ("export run --to ju", ["jupedsim"]),
        ("analyze --unit = c", ["cm"]),
        ("simulate --model fl", ["floor-field"]),
        ("analyze --model Y", []),
        ("simulate --set demand.sc", ["demand.scale="]),
    ],
)
def test_the_shell_completes_commands_options_and_values(prefix, typed, offered):
    script = """source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
        _throng "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share" / "bash-completion" / "completions" / "throng"
    assert run("bash", "-c", script, "bash", completion, prefix / "bin" / "throng", *typed.split()).split() == offered
