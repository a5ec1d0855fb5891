"""A job that runs in the test's own process."""

from dataclasses import dataclass, field

from verifier.solvers.solver import Budget


@dataclass
class LocalJob:
    model: object
    names: list
    shortest: bool = False
    budget: Budget = field(default_factory=lambda: Budget.starting_now(60))
    certify: bool = False
    results: dict = field(default_factory=dict)
    undefined: dict = field(default_factory=dict)
    states: int | None = None
    warnings: list | None = None

    def is_open(self, name):
        return name not in self.results

    def report(self, result):
        assert self.is_open(result.name)
        self.results[result.name] = result

    def report_undefined(self, result):
        assert self.is_open(result.name)
        self.undefined[result.name] = result

    def report_count(self, states):
        self.states = states

    def report_vacuity(self, warnings):
        self.warnings = list(warnings)

    def progress(self, text):
        pass
