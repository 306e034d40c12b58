"""The design matrix.

A term's columns are the row-wise products of its variables' columns, the first variable varying fastest.
A factor is coded by contrasts if the rest of its term is already spanned, which R takes to mean that the rest
is empty or lies within an earlier term. Otherwise it gets an indicator for every level. With no intercept, the
first factor gets indicators too.

A `Design` is the recipe, learnt once. A `DesignMatrix` applies it to a frame one block of rows at a time, so
factors stay as codes until a block needs them. Its sparse form goes straight from the codes to the nonzero cells.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg import blas

from rmodels.core.limits import MAX_CELLS, MAX_COLUMNS, check_size
from rmodels.core.records import Record
from rmodels.errors import ArgumentError, DataError, suggestion
from rmodels.formulas import checks
from rmodels.formulas.contrasts import coding, default_contrast, sparse_coding, sparse_indicators
from rmodels.formulas.frame import OFFSET, ModelFrame
from rmodels.formulas.terms import Term
from rmodels.numerics import Floats, Integers
from rmodels.numerics.rows import Grouping, Rows
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Matrix
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Columns, Factor, Logical, logical_factor, missing_rows, numbers, to_factor

if TYPE_CHECKING:
    from scipy.sparse import coo_array, csc_array, csr_array

INTERCEPT = "(Intercept)"
_MOST_SPARSE_COLUMNS = 100 * MAX_COLUMNS
_FEW_LEVELS = 50  # a design with more is too large to keep
_MANY_COLUMNS = 12  # from here, sums by level are quicker than products of columns
_CELLS_AT_A_TIME = 50_000  # which fit the cache


class Part(Record):
    """One variable in a term. A factor has a `coding`, with a row for each level."""

    label: str
    coding: "csr_array | None" = None

    @cached_property
    def lookup(self) -> Floats | None:
        """The coding transposed, with a last column of NaN for the code of a missing value."""
        if self.coding is None:
            return None
        levels, columns = self.coding.shape
        lookup = np.full((columns, levels + 1), np.nan)
        lookup[:, :-1] = self.coding.toarray().T
        return lookup

    def summed(self, coefficients: Floats) -> "Part":
        """A factor with one column: its own columns times these coefficients."""
        from scipy.sparse import csr_array

        assert self.coding is not None
        return self.replace(coding=csr_array(self.coding @ coefficients[:, None]))


class Design(Record):
    """How a frame's variables become columns."""

    terms: Sequence[Term]
    intercept: bool
    parts: Sequence[Sequence[Part]]
    spans: Sequence[slice]
    """The columns of each term."""
    names: list[str]
    contrasts: dict[str, object]
    """The contrast of each factor, by the variable's name."""

    @cached_property
    def labels(self) -> list[str]:
        return [":".join(term) for term in self.terms]

    @cached_property
    def assign(self) -> Integers:
        """For each column, the number of its term, counted from 1. The intercept has 0."""
        terms = [number for number, span in enumerate(self.spans, 1) for _ in range(span.start, span.stop)]
        return np.array([0] * self.intercept + terms, dtype=np.intp)

    def on(self, frame: ModelFrame) -> "DesignMatrix":
        return DesignMatrix(self, frame)


def build_design(
    frame: ModelFrame,
    contrasts: Mapping[str, object] | None = None,
    terms: Sequence[Term] | None = None,
    *,
    sparse: bool = False,
) -> Design:
    """The recipe for all of a frame's terms, or for those given.

    `sparse` promises that only the sparse form will be used, and lifts the limits on a dense matrix.
    """
    terms = frame.terms.terms if terms is None else terms
    for label in frame.infinite:
        if label == OFFSET or label in frame.terms.offsets or any(label in term for term in terms):
            checks.check_finite("x", label, numbers(frame.values[label]), frame.rows)
    factors = _factors(frame, terms)
    chosen = _chosen_contrasts(frame, factors, contrasts)
    variables = []
    for label in dict.fromkeys(label for term in terms for label in term):
        if label in factors:
            variables.append(_Variable(label, factors[label].levels, chosen[label]))
        elif isinstance(value := frame.values[label], Columns) and (count := value.values.shape[1]) != 1:
            variables.append(_Variable(label, tuple(value.names or map(str, range(1, count + 1)))))
        else:
            variables.append(_Variable(label))
    is_small = all(isinstance(each, str) and len(factors[label].levels) < _FEW_LEVELS for label, each in chosen.items())
    lay_out = _lay_out if is_small else _lay_out.__wrapped__
    design = lay_out(tuple(terms), frame.terms.intercept, tuple(variables), None if sparse else len(frame))
    named = {frame.terms.plain_name(label): _shown(chosen[label], factors[label]) for label in chosen}
    return design.replace(contrasts=named) if named else design


class _Variable(NamedTuple):
    """All that the columns of a variable depend on. Only a factor has a `contrast`."""

    label: str
    suffixes: tuple[str, ...] = ("",)
    """A factor's levels, or what tells the columns of a matrix apart."""
    contrast: object = None


@lru_cache(maxsize=64)  # loops fit one formula again and again
def _lay_out(terms: Sequence[Term], intercept: bool, variables: Sequence[_Variable], rows: int | None) -> Design:
    """`rows` is None where the matrix will be sparse."""
    by_label = {each.label: each for each in variables}
    codings = list(_uses_contrasts(terms, {each.label for each in variables if each.contrast is not None}, intercept))
    _check_size(by_label, codings, rows)
    names = [INTERCEPT] if intercept else []
    parts, spans = [], []
    made: dict[tuple[str, bool], tuple[Part, list[str]]] = {}
    for term in codings:
        for key in term.items():
            if key not in made:
                made[key] = _part(by_label[key[0]], key[1])
        columns, *others = (made[key][1] for key in term.items())
        for other in others:
            columns = [f"{first}:{second}" for second in other for first in columns]
        parts.append([made[key][0] for key in term.items()])
        spans.append(slice(len(names), len(names) + len(columns)))
        names += columns
    return Design(terms=terms, intercept=intercept, parts=parts, spans=spans, names=names, contrasts={})


def _shown(contrast: object, factor: Factor) -> object:
    """A contrast as R records it: by its name, or else as a matrix."""
    if isinstance(contrast, str):
        return contrast
    values, suffixes = coding(contrast, factor.levels)
    return Matrix(values, index=factor.levels, columns=None if suffixes[0] == "1" else suffixes)


def _factors(frame: ModelFrame, terms: Sequence[Term]) -> dict[str, Factor]:
    found = {}
    for label, value in frame.values.items():
        if isinstance(value, (Factor, Logical)) and any(label in term for term in terms):
            found[label] = factor = value if isinstance(value, Factor) else logical_factor(value)
            checks.check_not_mostly_numbers(label, factor, frame.rows)
            if len(factor.levels) < 2:
                raise DataError(
                    "contrasts can be applied only to factors with 2 or more levels: "
                    f"{label} is '{''.join(factor.levels)}' in every row used"
                )
    return found


def _chosen_contrasts(frame: ModelFrame, factors: Mapping[str, Factor], given: object) -> dict[str, object]:
    if given is None:
        return {label: snapshot(default_contrast(factor)) for label, factor in factors.items()}
    if not isinstance(given, Mapping):
        raise ArgumentError('\'contrasts\' must be a dict, such as {"group": "contr.sum"}')
    labels = {frame.terms.plain_name(label): label for label in frame.terms.variables}
    for name in given:
        if name in labels and not isinstance(frame.values[labels[name]], Factor | Logical):
            raise DataError(f"contrasts apply only to factors, and '{name}' is numeric")
        # A column of the data may be absent because `update` or `step` dropped it.
        if name not in labels and "(" not in name and name not in (frame.environment.table or (name,)):
            raise ArgumentError(f"variable '{name}' in 'contrasts' is absent{suggestion(name, labels)}")
    return {
        label: snapshot(given.get(frame.terms.plain_name(label), default_contrast(factor)))
        for label, factor in factors.items()
    }


def _uses_contrasts(terms: Sequence[Term], factors: Collection[str], intercept: bool) -> Iterator[dict[str, bool]]:
    """For each term, whether each variable is coded by contrasts."""
    containing: dict[str, set[int]] = {}
    for number, term in enumerate(terms):
        uses = dict.fromkeys(term, True)
        for label in (each for each in term if each in factors):
            holders = [containing.get(other, set()) for other in term if other != label]
            uses[label] = intercept and (not holders or bool(set.intersection(*holders)))
            intercept = True
        for label in term:
            containing.setdefault(label, set()).add(number)
        yield uses


def _check_size(variables: Mapping[str, _Variable], codings: list[dict[str, bool]], rows: int | None) -> None:
    def count(label: str, contrasted: bool) -> int:
        return len(variables[label].suffixes) - (contrasted and variables[label].contrast is not None)

    sizes = [math.prod([count(*key) for key in term.items()]) for term in codings]
    total = sum(sizes)
    most_columns, cells = (_MOST_SPARSE_COLUMNS, 0) if rows is None else (MAX_COLUMNS, total * rows)
    if total > most_columns or cells > MAX_CELLS:
        cure = f"its widest term is {':'.join(codings[sizes.index(max(sizes))])}"
        check_size("the number of columns in the design matrix", min(total, 10**18), most_columns, cure)
        check_size("the number of cells in the design matrix", cells, MAX_CELLS, cure)


def _part(variable: _Variable, contrasted: bool) -> tuple[Part, list[str]]:
    """A variable's share in a term, and the names of its columns."""
    label, levels, contrast = variable
    if contrast is None:
        return Part(label=label), [label + suffix for suffix in levels]
    values, suffixes = sparse_coding(contrast, levels) if contrasted else sparse_indicators(levels)
    return Part(label=label, coding=values), [label + suffix for suffix in suffixes]


class DesignMatrix(Rows):
    """A design on the rows of a frame."""

    def __init__(self, design: Design, frame: ModelFrame) -> None:
        self.design, self.frame = design, frame
        self.shape = (len(frame), len(design.names))
        self.has_intercept = design.intercept
        alone = (frame.values[parts[0].label] if len(parts) == 1 else None for parts in design.parts)
        self._plain = [value if isinstance(value, np.ndarray) else None for value in alone]
        """The column of each term that is one numeric variable."""

    def fill(self, out: Floats, rows: slice) -> None:
        columns = out.T
        if self.has_intercept:
            columns[0] = 1.0
        for parts, span, plain in zip(self.design.parts, self.design.spans, self._plain):
            columns[span] = self._product(parts, rows) if plain is None else plain[rows]

    def times(self, coefficients: Floats) -> Floats:
        """On tall data each term is added from where it lies, and a factor by looking up its level's share."""
        if self.is_one_block or coefficients.ndim > 1:
            return super().times(coefficients)
        terms = []
        for parts, span in zip(self.design.parts, self.design.spans):
            own = coefficients[span]
            terms.append(([parts[0].summed(own)], [1.0]) if _is_factor(parts) else (parts, own.tolist()))
        out = np.full(len(self.frame), coefficients[0] if self.has_intercept else 0.0)
        step = max(1000, _CELLS_AT_A_TIME // max((len(weights) for _, weights in terms), default=1))
        with one_blas_thread(len(out), 1):
            for rows in (slice(start, start + step) for start in range(0, len(out), step)):
                for parts, weights in terms:
                    for column, weight in zip(self._product(parts, rows), weights):
                        if weight:
                            blas.daxpy(column, out[rows], a=weight)
                        else:  # which BLAS would skip, and so overlook a missing value
                            out[rows] += 0 * column
        return out

    def grouping(self) -> Grouping | None:
        design = self.design
        alone = [at for at, parts in enumerate(design.parts) if _is_factor(parts)]
        at = max(alone, key=lambda at: design.spans[at].stop - design.spans[at].start, default=None)
        if at is None or (width := design.spans[at].stop - design.spans[at].start) < _MANY_COLUMNS:
            return None
        span, (part,) = design.spans[at], design.parts[at]
        value = self.frame.values[part.label]
        assert isinstance(value, Factor) and part.lookup is not None
        others = design.replace(
            parts=[*design.parts[:at], *design.parts[at + 1 :]],
            spans=[*design.spans[:at], *(slice(x.start - width, x.stop - width) for x in design.spans[at + 1 :])],
            names=design.names[: span.start] + design.names[span.stop :],
        )
        return Grouping(span, value.codes, part.lookup.T[:-1], others.on(self.frame))

    def _product(self, parts: Sequence[Part], rows: slice) -> Floats:
        """One term's columns, as the rows of an array."""
        product = self._columns(parts[0], rows)
        for part in parts[1:]:
            product = (self._columns(part, rows)[:, None] * product).reshape(-1, product.shape[1])
        return product

    def _columns(self, part: Part, rows: slice) -> Floats:
        """One variable's columns, as the rows of an array."""
        value = self.frame.values[part.label]
        if part.lookup is None:
            cells = numbers(value)[rows]
            return cells[None] if cells.ndim == 1 else cells.T
        if isinstance(value, Factor):
            return part.lookup.take(value.codes[rows], axis=1)
        return part.lookup.take(logical_factor(Logical(values=numbers(value)[rows])).codes, axis=1)

    def sparse(self) -> "csc_array":
        """The whole matrix as a scipy.sparse array. The frame must have no missing values."""
        from scipy import sparse

        intercept = sparse.coo_array(np.ones((len(self.frame), int(self.has_intercept))))
        terms = (reduce(_row_products, map(self._sparse_columns, parts)) for parts in self.design.parts)
        return sparse.hstack([intercept, *terms], format="csc")

    def _sparse_columns(self, part: Part) -> "csr_array":
        from scipy.sparse import csr_array

        value = self.frame.values[part.label]
        if (missing := missing_rows(value)).any():  # a zero that is not stored would hide a NaN in a product
            where = checks.rows_at(self.frame.rows, missing)
            raise DataError(f"a sparse design cannot hold missing values: {part.label} is missing in {where}")
        if part.coding is None:
            return csr_array(self._columns(part, slice(None)).T)
        return part.coding[(logical_factor(value) if isinstance(value, Logical) else to_factor(value)).codes]

    def labelled(self) -> Matrix:
        """The matrix as R's `model.matrix` gives it."""
        attributes: dict[str, object] = {"assign": self.design.assign}
        if self.design.contrasts:
            attributes["contrasts"] = self.design.contrasts
        return self.frame.rows.matrix(self.dense(), self.design.names, copy=False).with_attributes(attributes)


def _is_factor(parts: Sequence[Part]) -> bool:
    return len(parts) == 1 and parts[0].coding is not None


def _row_products(first: "csr_array | coo_array", second: "csr_array") -> "coo_array":
    """Each column of `first` times each of `second`, with those of `first` varying fastest."""
    from scipy.sparse import coo_array

    cells, (count, width) = first.tocoo(), first.shape
    partners = second[cells.row].tocoo()  # a row for each cell of `first`
    rows, columns = cells.row[partners.row], cells.col[partners.row] + width * partners.col
    return coo_array((cells.data[partners.row] * partners.data, (rows, columns)), (count, width * second.shape[1]))
