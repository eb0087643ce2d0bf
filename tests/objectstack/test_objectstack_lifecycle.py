import pytest


def machine(states, rest=""):
    return f"lifecycle: {{ id: 'flow', initial: 'a', {rest} states: {{\n{states}\n}} }}"


@pytest.mark.parametrize(
    "states",
    [
        "a: { on: { X: {}, Y: [], Z: 'b c' } }, 'b c': { on: { X: 'd.e' } }, 'd.e': {}",
        "a: { initial: 'x', states: { x: { on: { UP: 'b' } }, y: {} }, on: { IN: '.y' } }, b: {}",
        "a: { on: { GO: 'b.y' } }, b: { initial: 'y', states: { y: {} }, on: { OUT: 'c' } }, c: {}",
        "a: { type: 'parallel', states: { x: {}, y: { always: [{ target: 'b' }] } } }, b: {}",
        "a: { on: { GO: 'b.x' } }, b: { type: 'parallel', states: { x: {}, y: {} } }",
        "a: { initial: 'x', states: { x: {}, back: { type: 'history' } } }",
        "a: { on: { GO: 'b.back' } }, b: { initial: 'x', states: { x: {}, back: { type: 'history' } } }",
        "a: { on: { GO: '#anywhere' } }, b: {}",
        "a: { on: { GO: computed } }, b: {}",
        "a: { on: { ...events } }, b: {}",
        "a: imported, b: {}, c: { on: { GO: 'a.deep' } }",
        "...others, b: { on: { GO: 'elsewhere' } }",
        "a: { on: { GO: [{ ...guarded }, { cond: unknown }, { target: 'a' }] } }",
    ],
)
def test_sound_machines(judge, states):
    assert judge(machine(states)) == []


def test_the_machines_own_transitions_apply_everywhere(judge):
    assert judge(machine("a: {}, b: {}", "on: { STOP: 'b' },")) == []
    assert judge(machine("a: {}", "on: { STOP: 'b' },")) == ["2:52 warning transition-target"]


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ("", "2:41 warning initial-state"),
        ("b: {}, c: {}", "2:35 warning initial-state"),
        ("a: { on: { GO: 'c' } }, b: {}", "3:16 warning transition-target"),
        ("a: { always: [{ target: 'a.x' }] }", "3:25 warning transition-target"),
        ("a: {}, b: { initial: 'x', states: { x: {}, y: {} } }", "3:8 warning unreachable-state"),
        ("a: { initial: 'x', states: { x: {}, y: {} } }", "3:37 warning unreachable-state"),
        ("a: { type: 'compound' }", "3:12 warning state-children"),
        ("a: { states: { x: {} } }", "3:1 warning state-children"),
        ("a: { initial: 'x' }", "3:6 warning state-children"),
        ("a: { type: 'atomic', states: { x: {} } }", "3:12 warning state-children"),
        ("a: { type: 'final', always: [{ target: 'a' }] }", "3:21 warning dead-transition"),
        ("a: { on: { GO: [{ target: 'a' }, { target: 'b', cond: 'c' }] } }, b: {}", "3:34 warning dead-transition"),
        ("a: { entry: 'x' }", "3:13 error wrong-type"),
        ("a: { always: { target: 'a' } }", "3:6 error wrong-type"),
        ("a: { on: { GO: ['a'] } }", "3:17 error wrong-type"),
        ("a: { on: { GO: { target: ['a'] } } }", "3:18 error wrong-type"),
        ("a: { on: { GO: { target: 'a', guard: 'g' } } }", "3:31 error unknown-key"),
        ("a: { transitions: { GO: 'b' } }, b: {}", "3:6 error unknown-key"),
        ("a: { description: 'd' }", "3:6 error unknown-key"),
        ("a: { exit: [{ params: {} }] }", "3:13 error missing-key"),
        ("a: null", "3:4 error wrong-type"),
    ],
)
def test_one_mistake_gives_one_finding(judge, states, expected):
    assert judge(machine(states)) == [expected]
