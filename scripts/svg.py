"""Makes matplotlib's SVG small, the same every time, and fit to share a page with others."""
from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NAMESPACE = "http://www.w3.org/2000/svg"
GEOMETRY = ("d", "x", "y", "width", "height", "transform", "viewBox")
DECIMAL = re.compile(r"-?\d+\.\d+")
REFERENCE = re.compile(r"(?:^|(?<=url\())#([\w-]+)")


@dataclass(frozen=True)
class Plot:
    name: str  # of its file, without .svg
    section: str
    width: float  # points
    svg: str


def file_safe(name: str) -> str:
    """Part of a file's name, whatever a workload or a series is called."""
    return name if re.fullmatch(r"[\w-]{1,60}", name, re.ASCII) else _digest(name)


def family_plot(family: str) -> str:
    return "workload-" + file_safe(family)


def tidied(source: str, name: str, section: str, title: str) -> Plot:
    root = ElementTree.fromstring(source)
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(key): value for key, value in element.attrib.items()}
        element.tail = None
        if element.tag != "text":
            element.text = None
        _round(element)
    _flatten(root)
    _rename_ids(root, "p" + _digest(name))

    head = [Element("title"), Element("style")]
    head[0].text = title
    head[1].text = _styles_to_classes(root)
    root[:0] = head
    # By its name, the driver tells a plot of ours from a user's file or a user's copy.
    root.attrib.update({"xmlns": NAMESPACE, "role": "img", "stroke-linejoin": "round",
                        "data-corobench": name})
    return Plot(name, section, float(root.attrib["viewBox"].split()[2]),
                ElementTree.tostring(root, encoding="unicode") + "\n")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _round(element: Element) -> None:
    for key in GEOMETRY:
        if key in element.attrib:
            rounded = DECIMAL.sub(lambda found: f"{float(found[0]):.1f}".removesuffix(".0"),
                                  element.attrib[key])
            element.set(key, re.sub(r" ?([A-Zz]) ?", r"\1", " ".join(rounded.split()))
                        if key == "d" else rounded)
    if re.fullmatch(r"rotate\(-?0 [^)]*\)", element.get("transform", "")):
        del element.attrib["transform"]


def _flatten(parent: Element) -> None:
    """Drops groups that only name their contents, the date, and a style sheet for `*`."""
    kept: list[Element] = []
    for child in parent:
        _flatten(child)
        if child.tag == "g" and set(child.attrib) <= {"id"}:
            kept.extend(child)
        elif child.tag not in ("metadata", "style") and (child.tag != "defs" or len(child)):
            kept.append(child)
    parent[:] = kept


def _rename_ids(root: Element, prefix: str) -> None:
    names: dict[str, str] = {}
    for element in root.iter():
        if "id" in element.attrib:
            element.set("id", names.setdefault(element.attrib["id"], f"{prefix}-{len(names)}"))
    for element in root.iter():
        for key in ("href", "clip-path"):
            if key in element.attrib:
                element.set(key, REFERENCE.sub(lambda found: "#" + names[found[1]],
                                               element.attrib[key]))


def _styles_to_classes(root: Element) -> str:
    """A class is named after its style, so plots that share a name agree on its meaning."""
    rules = {}
    for element in root.iter():
        style = element.attrib.pop("style", None)
        if style:
            element.set("class", "s" + _digest(style))
            rules[element.attrib["class"]] = style
    return "".join(f".{name}{{{style}}}" for name, style in rules.items())
