"""The terms of a hierarchical model: reading them from brackets, lists or a name, and writing them."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise

from crosstile.checks import unknown
from crosstile.phrasing import listing

Terms = tuple[tuple[str, ...], ...]
Model = str | Sequence[str | Sequence[str]]


def _mutual(names: Sequence[str]) -> Iterable[Sequence[str]]:
    return [[name] for name in names]


def _conditional(names: Sequence[str]) -> Iterable[Sequence[str]]:
    # Two variables leave nothing to condition on.
    return [[name, names[-1]] for name in names[:-1]] if len(names) > 2 else []


# Each also holds every variable on its own.
NAMED_MODELS: dict[str, Callable[[Sequence[str]], Iterable[Sequence[str]]]] = {
    "mutual": _mutual,
    "joint": lambda names: [names[:-1]],
    "conditional": _conditional,
    "markov": pairwise,
    "all pairs": lambda names: combinations(names, 2),
    "saturated": lambda names: [names],
}

_BARE_NAME = r"""[^\s,\[\]"'][^\s,\[\]]*"""
_NAME = re.compile(rf""""(?:[^"\\]|\\.)*"|'[^']*'|{_BARE_NAME}""")
_TERM = re.compile(rf"\[((?:[\s,]|(?>{_NAME.pattern}))*)\]")


def model_name(model: Model) -> str | None:
    """The standard spelling of a named model; None for brackets and lists."""
    if not isinstance(model, str) or "[" in model:
        return None
    name = re.sub(r"[\s_-]+", " ", model.strip().casefold())
    if name not in NAMED_MODELS:
        raise ValueError(f"{unknown('model', model, NAMED_MODELS)} Or write its terms, as in '[A B][C]'.")
    return name


def read_terms(model: Model, names: Sequence[str]) -> Terms:
    """The highest terms of a model on the variables `names`."""
    if name := model_name(model):
        return highest([*NAMED_MODELS[name](names), *_mutual(names)])
    if isinstance(model, str):
        terms = _read_brackets(model)
    elif isinstance(model, Iterable):
        terms = [[*map(str, term)] if _is_group(term) else [str(term)] for term in model]
    else:
        raise TypeError(f"A model is a name, brackets or a list of lists of variables, not {model!r}.")
    for variable in (variable for term in terms for variable in term if variable not in names):
        spaced = [name for name in names if " " in name and variable in name.split()]
        hint = f" In brackets, quote a name with spaces: {brackets([spaced[:1]])}." if spaced else ""
        raise ValueError(f"{unknown('variable in the model', variable, names)}{hint}")
    return highest(terms)


def _is_group(term: object) -> bool:
    return isinstance(term, Iterable) and not isinstance(term, str)


def _read_brackets(text: str) -> list[list[str]]:
    if _TERM.sub("", text).strip(" ,\t\n"):
        raise ValueError(
            f"Cannot read the model {text!r}. Put each term in brackets, as in '[A B][C]', "
            """and quote names with spaces, as in '["Eye colour" Hair]'."""
        )
    return [[_unquote(name) for name in _NAME.findall(term)] for term in _TERM.findall(text)]


def _unquote(name: str) -> str:
    return str(json.loads(name)) if name[0] == '"' else name[1:-1] if name[0] == "'" else name


def highest(terms: Iterable[Sequence[str]]) -> Terms:
    """Drop the terms that others contain."""
    distinct: dict[frozenset[str], tuple[str, ...]] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return tuple(term for key, term in distinct.items() if key and not any(key < other for other in distinct))


def project(terms: Terms, names: Sequence[str]) -> Terms:
    """What is left of the terms on a table with only the variables `names`."""
    return highest([name for name in term if name in names] for term in terms)


def without(terms: Terms, dropped: tuple[str, ...]) -> Terms:
    """Drop one highest term, and keep those below it."""
    return highest([*(term for term in terms if term != dropped), *combinations(dropped, len(dropped) - 1)])


def joins(terms: Terms, first: str, second: str) -> bool:
    return any(first in term and second in term for term in terms)


def with_pair_toggled(terms: Terms, first: str, second: str) -> Terms:
    """Add the association of two variables, or drop it and every term that contains it."""
    if not joins(terms, first, second):
        return highest([*terms, (first, second)])
    # Taking either variable out of each term leaves terms without the pair as they were.
    return highest([name for name in term if name != gone] for term in terms for gone in (second, first))


def brackets(terms: Iterable[Sequence[str]]) -> str:
    def quote(name: str) -> str:
        return name if re.fullmatch(_BARE_NAME, name) else json.dumps(name, ensure_ascii=False)

    return "".join(f"[{' '.join(map(quote, term))}]" for term in terms) or "[]"


def claim(terms: Terms, names: Sequence[str]) -> str:
    """What the model says about the variables, as a clause."""
    sets = [set(term) for term in terms]
    if not sets:
        return "all cells are equally likely"
    if set.union(*sets) != set(names):
        return f"the model {brackets(terms)} holds"
    if len(sets) == 1:
        return "every cell has its own probability"
    given = set.intersection(*sets)
    groups = [[name for name in term if name not in given] for term in terms]
    if sum(map(len, groups)) != len(names) - len(given):
        if max(map(len, terms)) == 2:
            return (
                "the only associations are the pairs in the model, each the same at every level of the rest"
            )
        return f"the model {brackets(terms)} holds"
    parts = [group[0] if len(group) == 1 else f"({', '.join(group)})" for group in groups]
    condition = f" given {listing(name for name in names if name in given)}" if given else ""
    return f"{listing(parts)} are independent{condition}"
