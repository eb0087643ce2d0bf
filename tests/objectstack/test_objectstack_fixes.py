import pytest

TEMPLATE = """import { defineAgent } from '@objectstack/spec';\r
export default defineAgent({\r
  name: 'desk', label: "Café", role: `Clerk`, instructions: 'Help.', // kept\r
@});\r
"""


@pytest.mark.parametrize(
    ("before", "after", "is_safe"),
    [
        ("  'actve': true,\r\n", "  'active': true,\r\n", True),
        ("  active: 'true',\r\n", "  active: true,\r\n", True),
        ("  surface: 'Build' as const,\r\n", "  surface: 'build' as const,\r\n", True),
        ("  skills: 'lookup',\r\n", "  skills: ['lookup'],\r\n", True),
        ("  skills: ['a', 'b', 'a'],\r\n", "  skills: ['a', 'b'],\r\n", True),
        ("  tools: [],\r\n", "", True),
        ("  tools: ['a'],\r\n", "  tools: ['a'],\r\n", False),
        ("  visibility: 'private' as const,\r\n", "", False),
        ("  knowledge: {\r\n    topics: ['a'],\r\n  },\r\n", "", False),
        ("  enabled: true,\r\n", "  active: true,\r\n", False),
        ('  skills: [`seatBooking`, "HTTP-Café"],\r\n', '  skills: [`seat_booking`, "http_cafe"],\r\n', False),
    ],
)
def test_fix(cli, folder, before, after, is_safe):
    def fixed(*flags):
        cli("check", "--fix", *flags, files={"a.ts": TEMPLATE.replace("@}", before + "}")})
        return (folder / "a.ts").read_bytes().decode()

    assert fixed() == TEMPLATE.replace("@}", (after if is_safe else before) + "}")
    assert fixed("--unsafe-fixes") == TEMPLATE.replace("@}", after + "}")


def test_a_key_that_the_version_still_uses_is_not_removed(judge):
    assert judge("tools: ['a']", version="16.1.0") == ["2:1 warning removed-key"]
    assert judge.findings[0].repair is None
