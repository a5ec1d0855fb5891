"""An algorithm's whole translation: its declarations, `Init`, its actions, `Next`, `Spec` and `Termination`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.core.source import Mark, Origin
from verifier.tla.frontend.pluscal.actions import Actions, Variables, index_of, self_of
from verifier.tla.frontend.pluscal.naming import reachable_procedures
from verifier.tla.frontend.pluscal.page import Page, operand
from verifier.tla.frontend.pluscal.steps import has_counter, may_terminate
from verifier.tla.frontend.pluscal.syntax import NO_VALUE, UNFAIR, Algorithm, Binding, Routine, Statement
from verifier.tla.frontend.pluscal.tokens import Expression, Malformed, bracketed, conjunction, joined, spaced, spelt

SIGNATURE = "\\* Written by `verify translate`. Edit the algorithm, not these lines."

_Formula = tuple[str | Expression, ...]


class Translation(NamedTuple):
    text: str  # without a line break at its end
    marks: Sequence[Mark]


def translate(algorithm: Algorithm) -> Translation:
    page = Page()
    _Writer(page, algorithm).write()
    return Translation(page.text.rstrip("\n"), page.marks)


class _Writer:
    def __init__(self, page: Page, algorithm: Algorithm) -> None:
        self._page, self._algorithm, self._variables = page, algorithm, Variables(algorithm)
        self._identities = [each.identity for each in algorithm.processes if each.identity]

    def write(self) -> None:
        page, algorithm = self._page, self._algorithm
        if not self._variables.order:
            raise Malformed("the algorithm has no variables", algorithm.at)
        page.write(SIGNATURE, algorithm.at)
        for renaming in algorithm.renamings:
            page.newline()
            page.write(f"\\* Here {renaming}.")
        page.paragraph()
        self._declarations()
        if self._identities:
            self._processes()
        self._initial()
        labelled = [Actions(page, algorithm, self._variables, routine).write() for routine in algorithm.routines]
        is_done = '\\A self \\in ProcSet : pc[self] = "Done"' if self._identities else 'pc = "Done"'
        stutters = may_terminate(algorithm) and algorithm.options.has_done_disjunct
        if stutters:
            page.write("\\* An algorithm that has finished is not deadlocked.")
            page.newline()
            self._definition("Terminating", "/\\", [(is_done,), ("UNCHANGED vars",)])
        if self._identities or has_counter(algorithm):
            self._definition("Next", "\\/", [*self._steps(labelled[-1]), *[("Terminating",)] * stutters])
        self._definition("Spec", "/\\", [("Init /\\ [][Next]_vars",), *self._fairness()])
        if may_terminate(algorithm):
            self._definition("Termination", "", [(f"<>({is_done})",)])

    def _head(self, name: str) -> None:
        self._page.write(name, self._algorithm.at)
        self._page.write(" == ")

    def _definition(self, name: str, sign: str, items: Sequence[_Formula]) -> None:
        self._head(name)
        bullet = self._page.bullets(sign)
        for item in items:
            if items[1:]:
                bullet()
            self._page.put(*item)
        self._page.paragraph()

    def _declarations(self) -> None:
        page, algorithm, shared, local = self._page, self._algorithm, self._variables.shared, self._variables.local
        declared = [*algorithm.variables, *(each for routine in algorithm.routines for each in routine.locals)]
        if unset := [each for each in declared if each.value is NO_VALUE]:
            page.write("CONSTANT ")
            page.write(NO_VALUE[0].text, unset[0].at)
            page.newline()
        if algorithm.definitions:  # they may use the names of local variables for their own ends
            self._declare(shared)
            page.put(algorithm.definitions)
            page.paragraph()
        self._declare(local if algorithm.definitions else [*shared, *local])
        self._head("vars")
        page.write("<<")
        page.names((name, None) for name in self._variables.order)
        page.write(">>")
        page.paragraph()

    def _declare(self, variables: Sequence[tuple[str, Origin | None]]) -> None:
        if variables:
            self._page.write("VARIABLES " if variables[1:] else "VARIABLE ")
            self._page.names(variables)
            self._page.paragraph()

    def _processes(self) -> None:
        self._head("ProcSet")
        for each in self._identities:
            if each is not self._identities[0]:
                self._page.write(" \\cup ")
            self._page.put(*(("{", each.value, "}") if each.is_equal else ("(", each.value, ")")))
        self._page.paragraph()

    def _initial(self) -> None:
        page, algorithm = self._page, self._algorithm
        self._head("Init")
        bullet = page.bullets("/\\")
        owned = [(routine, each) for routine in algorithm.routines for each in routine.locals]
        for routine, variable in [*((None, each) for each in algorithm.variables), *owned]:
            bullet()
            page.write(variable.name, variable.at)
            page.put(*self._start_of(variable, routine))
        if algorithm.procedures:
            bullet()
            page.write("stack = [self \\in ProcSet |-> <<>>]" if self._identities else "stack = <<>>", algorithm.at)
        if has_counter(algorithm):
            bullet()
            page.write("pc = ", algorithm.processes[0].at)
            self._first_labels()
        page.paragraph()

    def _start_of(self, variable: Binding, routine: Routine | None) -> _Formula:
        if not routine or not self._variables.is_indexed(variable.name):
            return " = " if variable.is_equal else " \\in ", operand(variable.value)
        domain = routine.identity.value if routine.identity else spelt("ProcSet")
        if variable.is_equal:
            return " = [self \\in ", domain, " |-> ", self._variables.read(variable.value, spelt("[self]")), "]"
        anyone = joined(spelt("CHOOSE self \\in"), spaced(domain), spelt(" : TRUE"))
        return " \\in [", domain, " -> ", self._variables.read(variable.value, index_of(anyone)), "]"

    def _first_labels(self) -> None:
        page, labels = self._page, [f'"{each.body[0].label}"' for each in self._algorithm.processes]
        if len(labels) == 1:
            page.write(f"[self \\in ProcSet |-> {labels[0]}]" if self._identities else labels[0])
            return
        page.write("[self \\in ProcSet |-> CASE ")
        margin = page.column - len("[] ")
        for each, label in zip(self._identities, labels, strict=True):
            if each is not self._identities[0]:
                page.newline(margin)
                page.write("[] ")
            page.put("self = " if each.is_equal else "self \\in ", operand(each.value), f" -> {label}")
        page.write("]")

    def _steps(self, labelled: Sequence[Statement]) -> Iterator[_Formula]:
        procedures = [each.name for each in self._algorithm.procedures]
        if not self._identities:
            yield from ((name,) for name in [*procedures, *(each.label for each in labelled)])
            return
        yield from ((each.name,) for each in self._algorithm.processes if each.is_single)
        if procedures:
            yield ("\\E self \\in ProcSet : " + " \\/ ".join(f"{name}(self)" for name in procedures),)
        for process, each in zip(self._algorithm.processes, self._identities, strict=True):
            if not each.is_equal:
                yield "\\E self \\in ", each.value, f" : {process.name}(self)"

    def _fairness(self) -> Iterator[_Formula]:
        algorithm, option = self._algorithm, self._algorithm.options.fairness
        if option == "nof" and (self._identities or not algorithm.is_fair):
            return
        if algorithm.is_fair or option == "wfNext" or (option and not self._identities):
            yield ("WF_vars(Next)",)
        for process in algorithm.processes:
            if process.identity and algorithm.fairness_of(process) != UNFAIR:
                own, identity = self_of(process), process.identity.value
                if not process.is_single:
                    yield "\\A self \\in ", identity, " : ", conjunction(list(self._conditions(process, own)))
                elif identity[-1].line:  # it has several lines
                    yield "LET self == ", identity, " IN ", conjunction(list(self._conditions(process, spelt("self"))))
                else:
                    yield (conjunction(list(self._conditions(process, own))),)

    def _conditions(self, process: Routine, own: Expression) -> Iterator[Expression]:
        """Its fairness, in its own body and in the procedures that it calls."""
        algorithm = self._algorithm
        kind = algorithm.fairness_of(process).upper()
        for routine in (process, *map(algorithm.procedure, reachable_procedures(algorithm, process))):
            argument = () if routine.is_single else bracketed(own)
            unfair, guard = [f'"{label}"' for label in routine.unfair_labels], spelt("")
            if unfair:
                outside = f"\\notin {{{', '.join(unfair)}}}" if unfair[1:] else f"# {unfair[0]}"
                guard = joined(spelt("(pc"), index_of(own), spelt(f" {outside}) /\\"))
            action = spelt(" " * bool(guard) + routine.name)
            yield joined(spelt(f"{kind}_vars"), bracketed(joined(guard, action, argument)))
            for label in routine.strong_labels if kind == "WF" else ():
                yield joined(spelt("SF_vars"), bracketed(joined(spelt(label), argument)))
