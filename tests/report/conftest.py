import pytest

from verifier.core.results import (
    Actor,
    Change,
    Message,
    Obligation,
    ObligationKind,
    Report,
    Result,
    Shown,
    Status,
    StepDescription,
    Trace,
    TraceState,
    Verdict,
)
from verifier.core.source import Location, Source


@pytest.fixture
def markup():
    return "</script><img src=x> a|b \\| `c` `` [red]d[/red] *e* &lt; <!--"


@pytest.fixture
def marked_up(markup, tmp_path):
    """A report with markup in every text."""
    m, actor = markup, Actor(markup, 0)
    place = Location(Source(tmp_path / "<b>.tla", m), 1)
    step = StepDescription(m, place, (m,), actor, Message(m, (m,), actor, None))
    values = {m: Shown(m, m)}
    states = (TraceState(None, values, (), values), TraceState(step, values, (Change(m, m, m, m),), values))
    trace = Trace(states, broken=m, broken_at=place, remarks=(m,))
    obligation = Obligation(m, ObligationKind.STEP, Status.FAILED, m, m, 0, m, trace, m, place, place)
    caveats = {"restricted_by": (f"restriction {m}",), "inferred_types": (f"type {m}",), "uncertified": f"why {m}"}
    caveats["assumptions"] = (f"assumption {m}",)
    result = Result(m, Verdict.NOT_INDUCTIVE, "induction", reason=m, trace=trace, obligations=(obligation,), **caveats)
    return Report(m, {m: m}, [result], [f"note {m}"], [f"warning {m}"])
