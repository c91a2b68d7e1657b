"""Write docs/api.md from the docstrings.

python -m scripts.reference
"""

import inspect
import pkgutil
import re
import typing
from functools import cached_property
from pathlib import Path

import crosstile as ct
from crosstile.views import Result, View
from crosstile.widgets.explorer import Explorer

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
EXPLORERS = [
    "table:TableExplorer",
    "odds_ratios:OddsRatioExplorer",
    "agreement:AgreementExplorer",
    "counts:CountExplorer",
    "ca:CAExplorer",
    "mca:MCAExplorer",
    "classifier:ClassifierExplorer",
    "discriminant:DiscriminantExplorer",
    "regression:RegressionExplorer",
]


def signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def prose(docstring):
    """A docstring as Markdown: examples fenced, and `name: meaning` lines as a list."""
    paragraphs = []
    for paragraph in inspect.cleandoc(docstring or "").split("\n\n"):
        paragraph = re.sub(r"^Args:\n", "", paragraph)
        if paragraph.startswith(">>>"):
            paragraph = f"```pycon\n{paragraph}\n```"
        elif re.match(r" *[a-zA-Z_, ]+: ", paragraph) and re.match(r" *(\w+, )*\w+: ", paragraph):
            paragraph = re.sub(r"(?m)^ {0,4}((?:\w+, )*\w+): ", r"- `\1`: ", paragraph)
            paragraph = re.sub(r"(?m)^ +", "  ", paragraph)
        paragraphs.append(paragraph)
    return "\n\n".join(paragraphs)


def members(cls, besides=Result):
    """A row for each public field, property and method that the project gives `cls`, but not `besides`."""
    rows = {}
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("crosstile") or base in besides.__mro__:
            continue
        for name, member in vars(base).items():
            if isinstance(member, View):
                member = pkgutil.resolve_name(member.target)
            if name.startswith("_") or not (
                callable(member) or isinstance(member, property | cached_property)
            ):
                continue
            summary = " ".join(inspect.cleandoc(member.__doc__ or "").split("\n\n")[0].split())
            rows[name] = (f"{name}()" if callable(member) else name, summary.replace("|", r"\|"))
    described = [f"| `{name}` | {summary} |" for name, summary in rows.values() if summary]
    fields = [name for name in getattr(cls, "__dataclass_fields__", ()) if not name.startswith("_")]
    others = fields + [name for name, summary in rows.values() if not summary]
    table = "\n".join(["| | |", "|---|---|", *described]) if described else ""
    return "\n\n".join(filter(None, [table, others and f"Also: {', '.join(f'`{n}`' for n in others)}."]))


def page():
    public = {name: getattr(ct, name) for name in sorted(ct.__all__, key=str.lower) if name != "datasets"}
    parts = ["# API reference", "`python -m scripts.reference` writes this page from the docstrings."]
    results = {}
    for name, item in public.items():
        parts += [f"## `{name}`", f"```\nct.{signature(name, item)}\n```", prose(item.__doc__)]
        if inspect.isclass(item):
            parts.append(members(item))
            continue
        returned = inspect.signature(item).return_annotation
        for kind in typing.get_args(returned) or [returned]:
            if inspect.isclass(kind) and issubclass(kind, Result):
                results[kind.__name__] = kind
                parts.append(f"Returns [`{kind.__name__}`](#class-{kind.__name__.lower()}).")
    parts.append("# Results")
    parts.append("Each also has `to_markdown()` and `to_latex()`.")
    for name, kind in sorted(results.items()):
        parts += [f"## Class `{name}`", prose(kind.__doc__), members(kind)]
    parts += ["# Explorers", "`explore()` returns one of these. All have:", members(Explorer)]
    for kind in map(pkgutil.resolve_name, (f"crosstile.widgets.{name}" for name in EXPLORERS)):
        parts += [f"## Class `{kind.__name__}`", prose(kind.__doc__), members(kind, Explorer)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
