"""The working of the measures against known classes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Cell, Formula, Paragraph, Table, cells
from kmtrace.explain.formulas import Term, UserText, added, beside, call, line, words
from kmtrace.explain.numbers import Number
from kmtrace.methods.score.rules import Outside

MOST_CLUSTERS = 12  # whose entropies are worked


class OutsideWorking:
    def __init__(self, rules: Outside, clusters: Sequence[str], fractions: bool) -> None:
        self.rules, self.clusters, self.fractions = rules, clusters, fractions

    def _term(self, value: Number | int) -> Term:
        return numbers.exactly(Fraction(value) if isinstance(value, int) else value, self.fractions)

    def _is(self, name: str, working: Term, value: Number, is_exact: bool = True) -> Formula:
        ending = numbers.equals(value, self.fractions)
        return Formula(line(words(name), "=" if is_exact else "≈", working, *ending))

    def pair_table(self) -> Table:
        both, cluster, kind, neither = (f"{int(x):,}" for x in self.rules.pairs())
        rows = [
            cells("one cluster", f"TP = {both}", f"FP = {cluster}"),
            cells("two clusters", f"FN = {kind}", f"TN = {neither}"),
        ]
        return Table("Pairs of points", cells("", "one class", "two classes"), rows)

    def _count(self, name: str, counts: Sequence[int]) -> Formula:
        terms = [call("C", self._term(x), self._term(2)) for x in counts if x > 1]
        value = Fraction(sum(comb(x, 2) for x in counts))
        return self._is(name, added(terms or [self._term(0)], 12), value)

    def pairs(self) -> Iterator[Block]:
        rules, pairs = self.rules, self.rules.pairs()
        yield self._count("TP", [count for row in rules.table for count in row])
        yield self._count("TP + FP", rules.sizes)
        yield self._count("TP + FN", rules.class_sizes)
        yield self._count("all pairs", [rules.n])
        yield self.pair_table()
        if not (pairs.cluster or pairs.kind):
            yield Paragraph("The clusters are just the classes, so each index is 1.")
            return
        both, cluster, kind, neither = map(self._term, pairs)
        every, two = self._term(sum(pairs)), self._term(2)
        sums = [self._term(pairs.both + x) for x in (pairs.cluster, pairs.kind)]
        chance = self._term(rules.expected(pairs))
        adjusted = (both - chance) / ((sums[0] + sums[1]) / 2 - chance)
        is_exact = numbers.relation([rules.expected(pairs)], [chance]) == "="
        yield self._is("Rand", (both + neither) / every, rules.rand(pairs))
        yield self._is("TP by chance", sums[0] * sums[1] / every, rules.expected(pairs))
        yield self._is("adjusted Rand", adjusted, rules.adjusted_rand(pairs), is_exact)
        yield self._is("Jaccard", both / (both + cluster + kind), rules.jaccard(pairs))
        for name, wrong, pairs_in in zip(("precision", "recall"), pairs[1:3], sums, strict=True):
            if pairs.both + wrong:
                yield self._is(name, both / pairs_in, pairs.both / (pairs.both + wrong))
        yield self._is("F1", two * both / (two * both + cluster + kind), rules.f1(pairs))

    def cluster_table(self) -> Table:
        rows = [
            (
                Cell(name, cluster=j),
                Cell(f"{sum(row):,}"),
                Cell.of(numbers.equals(Fraction(max(row), sum(row)), self.fractions).value),
                Cell(numbers.decimal(self.rules.bits(row))),
            )
            for j, (name, row) in enumerate(zip(self.clusters, self.rules.table, strict=True))
            if any(row)
        ]
        return Table("Each cluster", cells("cluster", "size", "purity", "entropy"), rows)

    def _entropy(self, name: Term, counts: Sequence[int]) -> Formula:
        shares = [Fraction(count, sum(counts)) for count in counts if count]
        if len(shares) == 1:
            return Formula(line(name, "=", self._term(0)))
        terms = [beside(self._term(x).held(), call("log2", self._term(1 / x))) for x in shares]
        is_exact = all(
            numbers.relation([x, 1 / x], map(self._term, (x, 1 / x))) == "=" for x in shares
        )
        ending = numbers.equals(self.rules.bits(counts))
        return Formula(line(name, "=" if is_exact else "≈", added(terms, 8), *ending))

    def information(self) -> Iterator[Block]:
        rules, term = self.rules, self._term
        filled = [
            (name, row) for name, row in zip(self.clusters, rules.table, strict=True) if any(row)
        ]
        largest = added([term(max(row)) for _, row in filled], 12)
        yield self._is("purity", largest / rules.n, rules.purity())
        for name, row in filled if len(filled) <= MOST_CLUSTERS else ():
            yield self._entropy(call("H", UserText(name)), row)
        yield self.cluster_table()
        parts = added([term(sum(row)) * term(rules.bits(row)) for _, row in filled], 12)
        yield self._is("entropy", parts / rules.n, rules.entropy(), is_exact=False)
        yield self._entropy(call("H", words("clusters")), rules.sizes)
        yield self._entropy(call("H", words("classes")), rules.class_sizes)
        one, other = (term(rules.bits(sizes)) for sizes in (rules.sizes, rules.class_sizes))
        gain = other - term(rules.entropy())
        yield self._is("mutual information", gain, rules.information(), is_exact=False)
        if len(filled) > 1 or rules.bits(rules.class_sizes):
            share = term(rules.information()) / ((one + other) / 2)
            yield self._is("NMI", share, rules.nmi(), is_exact=False)
        else:
            yield Paragraph("One cluster is just one class, so the NMI is 1.")
