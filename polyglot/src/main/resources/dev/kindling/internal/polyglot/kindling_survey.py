"""The Python side of Survey.java, which describes the lines. The first argument is the question."""

import ast
import importlib
import importlib.metadata as metadata
import importlib.util
import os
import platform
import re
import sys
import sysconfig
from pathlib import Path

try:
    from packaging.markers import Marker
except ImportError:
    Marker = None

COMPILED = re.compile(r".*\.(so(\.[\d.]+)?|pyd|dylib|dll)")


def say(*words):
    print("\nkindling", *(re.sub(r"[\t\n]", " ", str(word)) for word in words), sep="\t")


def project(name):
    """A distribution's name, which is kept apart from the names of modules."""
    return "project " + re.sub(r"[-_.]+", "-", name).lower()


def places(module):
    """The folders or the file of a top-level module: none if it is built in, and None if there is no such module."""
    try:
        spec = importlib.util.find_spec(module)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    return [Path(place) for place in spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])]


def inventory(modules):
    for module in modules:
        if places(module) is not None:
            say("has", module, "")
    for folder in filter(os.path.isdir, sys.path):
        for entry in os.listdir(folder):
            described = re.fullmatch(r"([^-]+)-([^-]+)(-.*)?\.(dist|egg)-info", entry)
            if described:
                say("has", project(described[1]), described[2])
            elif entry.partition(".")[0].isidentifier():
                say("has", entry.partition(".")[0], "")


def release(version):
    return [int(number) for number in re.match(r"[\d.]*", version)[0].split(".") if number]


def accepts(requirement, version):
    """Whether a version meets a requirement such as `numpy>=1.2`. Few Pythons have a library for this."""
    for sign, bound, star in re.findall(r"([<>=!~]=?)\s*(\d+(?:\.\d+)*)(\.\*)?", requirement.partition(";")[0]):
        wanted = release(bound)
        found = (release(version) + [0] * 8)[:len(wanted) if star else 8]
        padded = (wanted + [0] * 8)[:len(found)]
        compatible = found >= padded and found[:len(wanted) - 1] == wanted[:-1]
        if not {"<": found < padded, "<=": found <= padded, ">": found > padded, ">=": found >= padded,
                "!=": found != padded, "~=": compatible}.get(sign, found == padded):
            return False
    return True


def requirements(distribution):
    for text in distribution.requires or ():
        condition = text.partition(";")[2].strip()
        if not condition or (Marker(condition).evaluate({"extra": ""}) if Marker else "extra" not in condition):
            yield re.match(r"[\w.-]+", text)[0], text


def files_in(place):
    return [place] if place.is_file() else [file for file in place.rglob("*") if file.is_file()]


def imports(place):
    """The modules that a package with no metadata imports at its top level."""
    for file in files_in(place):
        if file.suffix == ".py":
            for node in ast.parse(file.read_bytes()).body:
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def top_level(distribution):
    names = set((distribution.read_text("top_level.txt") or "").split())
    listed = {file.parts[0].partition(".")[0] for file in distribution.files or () if file.suffix in (".py", ".so", ".pyd")}
    return {name for name in names | listed if name.isidentifier() and not name.startswith("__")}


class Search:
    """Follows what one module needs, as far as the executors lack it or have a version that will not do."""

    def __init__(self, root, theirs, owners):
        self.root, self.theirs, self.owners, self.seen = root, theirs, owners, set()

    def module(self, name):
        if name in self.seen or name in self.theirs or name in getattr(sys, "stdlib_module_names", ()):
            return
        self.seen.add(name)
        found = places(name)
        if found is None:
            say("absent", self.root, name)
        elif name in self.owners:
            for distribution in self.owners[name]:
                self.distribution(distribution)
        elif found:
            self.send(name, {place: place.name for place in found}, False)
            for place in found:
                for needed in imports(place):
                    self.module(needed)

    def distribution(self, distribution):
        name = distribution.metadata["Name"]
        if project(name) in self.seen:
            return
        self.seen.add(project(name))
        files = {Path(distribution.locate_file(file)): file.as_posix() for file in distribution.files or () if file.parts[0] != ".."}
        # An editable or system install lists few of its files, or none.
        listed = {name.split("/")[0] for name in files.values()}
        files.update({place: place.name for module in top_level(distribution) for place in places(module) or () if place.name not in listed})
        python = distribution.metadata.get("Requires-Python")
        self.send(name, files, bool(python) and not accepts(python, self.theirs[".version"]))
        for needed, text in requirements(distribution):
            if project(needed) not in self.theirs or not accepts(text, self.theirs[project(needed)]):
                try:
                    self.distribution(metadata.distribution(needed))
                except metadata.PackageNotFoundError:
                    pass  # It runs here without that one, and loading it on an executor will tell.

    def send(self, name, files, too_new):
        files = {place: target for place, target in files.items() if place.exists() and place.suffix != ".pyc"}
        compiled = any(COMPILED.fullmatch(file.name) for place in files for file in files_in(place))
        say("package", self.root, name, "too new" if too_new else "compiled" if compiled else "pure")
        for place, target in files.items():
            say("file", self.root, place, target)


def locate(listing, modules):
    theirs = dict(line.split("\t") for line in Path(listing).read_text().splitlines())
    owners = {}
    for distribution in metadata.distributions():
        for module in top_level(distribution):
            owners.setdefault(module, []).append(distribution)
    for module in modules:
        Search(module, theirs, owners).module(module)


def try_loading(folder, modules):
    sys.path.insert(0, folder)
    for module in modules:
        try:
            importlib.import_module(module)
        except Exception as error:
            say("broken", module, f"{type(error).__name__}: {error}")


def main(question, place, *modules):
    version = platform.python_version()
    say("platform", f"Python {version} on {sysconfig.get_platform()}", f"{sysconfig.get_config_var('EXT_SUFFIX')} {sys.platform}", version)
    if question == "inventory":
        inventory(modules)
    elif question == "locate":
        locate(place, modules)
    else:
        try_loading(place, modules)
    say("end")


if __name__ == "__main__":
    main(*sys.argv[1:])
