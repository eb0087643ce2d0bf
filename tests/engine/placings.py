"""Projects with a made-up credential, written as VALUE, next to a fixable mistake so that its lines are shown."""

from support import AGENT

MODEL = AGENT.replace("gpt-4x\n", "gpt-4x\n  temprature: 0.2\nLINES\n")
SERVER = AGENT + "tools:\n  - name: a\n    type: mcp\n    command: npx\n    descripton: A.\nLINES\n"
CONFIG = "execution:\n  verbos: true\nLINES\n"
TOML = (
    'name = "helper"\nversion = "1.0.0"\ncapabilities = ["a"]\ntools = []\nsystem_prompt = "Be brief."\n'
    '[llm]\ntemperature = "0.2"\nLINES\n'
)
JSON = '{"name": "helper", "label": "Helper", "role": "Clerk", "instructions": "Be brief.",\n"activ": true, LINES\n}\n'
TYPESCRIPT = (
    "import { defineAgent } from '@objectstack/spec';\nBEFORE\nexport default defineAgent({ activ: true,\nLINES\n"
    "name: 'helper', label: 'Helper', role: 'Clerk', instructions: 'Be brief.' });\n"
)
PYTHON = """\
from crewai import Agent
from crewai.project import CrewBase, agent


@CrewBase
class Desk:
    @agent
    def clerk(self):
LINES
        return Agent(config=self.agents_config["clerc"])
"""
CREW = {
    "config/agents.yaml": "clerk:\n  role: Clerk\n  goal: Help\n  backstory: Patient.\n",
    "config/tasks.yaml": "help:\n  description: Help.\n  expected_output: Advice.\n  agent: clerk\n",
}

UNDER_A_MODEL = [
    *(f"{name}: VALUE" for name in ("api_key", "api_kye", "OPENAI_API_KEY_2", "SECRET_KEY_BASE", "openai_key")),
    *(f"{name}: VALUE" for name in ("key", "sig", "code", "clientSecret", "GITHUB_PAT", "DB_PASS", "X-Auth")),
    *(f"api_key: {form}" for form in ("'VALUE'", '"a\\"VALUE"', "'it''s VALUE'", "[VALUE]", "{VALUE}", "{{VALUE}}")),
    *(f"api_key: {form}" for form in ("*VALUE", "!VALUE", "&k VALUE", "!!str VALUE", "@VALUE", "VALUE: x", '"VALUE')),
    *(f"api_key: {form}" for form in ("${KEY:-VALUE}", "VALUE${TAIL}", "a, VALUE", "$VALUE", "[a, [VALUE")),
    *(f"api_key:{form}VALUE" for form in ("", "\n  ", " >-\n  ", " a\n  ", "\n\t", "\n", "\n- ", " |\n\n  a: ")),
    'api_key: "a\n  VALUE"',
    "api_key VALUE",
    "api_key=VALUE",
    "api_key: a\napi_key:\n  VALUE\napi_key: b",
    "private_key: |\n  -----BEGIN PRIVATE KEY-----\n  VALUE",
    "first: &k VALUE\napi_key: *k",
    "first: &k\n  A: VALUE\nenv: *k",
    "first: &k {A: VALUE}\nenv: {<<: *k}",
    "credentials: {user: a, blob: VALUE}",
    "extra: {a: b, api_key VALUE}",
    "extra: [{name: API_TOKEN, value: VALUE}]",
    "extra:\n  - value: VALUE\n    name: API_TOKEN",
    "# password: VALUE",
    "# env:\n#   A: VALUE",
    "api_key: VALUE\n# was VALUE",
    *(f"endpoint: {url}" for url in ("ftp://VALUE@host", "https://VALUE@host", "ftp://me:a/VALUE@host")),
    *(f"endpoint: {url}" for url in ("ftp://me:VALUE/a@b@host", "bob:VALUE@host", "ftp://host/?sig=VALUE&a=b")),
    "endpoint: redis://:VALUE@host",
    "connection_string: Server=db;Password=VALUE;User=me",
    *(f"note: {line}" for line in ("ENV ANY=VALUE", "curl -u me:VALUE host", "curl -H 'Any:VALUE' host")),
    *(f"note: {line}" for line in ("ENV ANY VALUE", "docker run -e ANY=VALUE a", "a **API key:** `VALUE`")),
    "note: a **Password**: VALUE",
    """note: '{"headers": {"Any": "VALUE"}}'""",
    """note: |\n  headers = {"Any": "VALUE"}""",
    """note: "x = 1\\ntoken\\\n  \\ = 'VALUE'\"""",
]
UNDER_A_SERVER = [
    *(f"{holder}:\n  ANY: VALUE" for holder in ("env", "headers")),
    "env:\n  DB_PASS: VALUE",
    "env:\n  NAME: [VALUE]",
    "env:\n  A: >-\n    VALUE",
    "env: {A: b, TYPE: VALUE}",
    "env: [ANY=VALUE]",
    "env: ANY=VALUE",
    "env:\n- {name: ANY, value: VALUE}",
    "env: {A: VALUE}\nenv: {}",
    "enw: {API_TOKEN: VALUE}",
    "heders: {X-Any: VALUE}",
    "headers: {Authorization: Bearer VALUE, n: 1}",
    "args: [--token, VALUE, 1]",
    "args: [--api-key=VALUE, 1]",
    "args:\n  - --auth\n  - VALUE",
    "args: [--header, 'X-Any: VALUE']",
    "args: --api-key VALUE",
    "args: [run, -e, ANY=VALUE, image]",
    "headers: X-Any:VALUE",
    'headers: "Accept:a\\nX-Any:VALUE"',
    "headers: 'Accept:a\n\n  X-Any:VALUE'",
    'args: ["--token=VALUE", "b", 1]',
]
IN_TOML = [
    *(f"password = {form}" for form in ('"VALUE"', "'VALUE'", '"a\\"VALUE"', "VALUE", '"VALUE', '\n"VALUE"')),
    *(f"password = {form}" for form in ('"""\nVALUE"""', "'''\na = VALUE\n'''", '"""\nVALUE', '[\n"VALUE",\n]')),
    'password "VALUE"',
    '"api key" = "VALUE"',
    'password = "a"\npassword = "VALUE"',
    'env.ANY = "VALUE"',
    'headers = { Any = "VALUE" }',
    '[llm.env]\nANY = "VALUE"',
]
IN_OBJECTS = [
    '"apiKey": "VALUE"',
    '"apiKey":\n"VALUE"',
    '"apiKey" "VALUE"',
    '"headers" {"Any": "VALUE"}',
    '"password": "a\\"VALUE"',
    '"env": {\n  "ANY": "VALUE"}',
    '"extra": [{"name": "API_TOKEN", "value": "VALUE"}]',
]
IN_TYPESCRIPT = [
    *(("", f"{entry},") for entry in IN_OBJECTS),
    ("", "apiKey: `a\nVALUE`,"),
    ("", "extra: process.env.ANY ?? 'VALUE',"),
    ("const k = 'VALUE';", "apiKey: k,"),
    ("const all = { k: 'VALUE' };", "apiKey: all.k,"),
    ("const password: string =\n  'VALUE';", ""),
    ("const headers = { Any: 'VALUE' };", ""),
]
IN_PYTHON = [
    'k = os.getenv("K", "VALUE")',
    'k = os.environ.get("K") or "VALUE"',
    'k = os.getenv(\n    "K", default="VALUE")',
    'os.environ["API_KEY"] = "VALUE"',
    "os.environ['ANY'] = 'VALUE'",
    'os.environ.setdefault("ANY", "VALUE")',
    'os.environ.update({"ANY": "VALUE"})',
    'llm = LLM(model="a", api_key="VALUE")',
    'llm = LLM(api_key=SecretStr("VALUE"), headers={"Any": f"a VALUE"})',
    'token: str = "a" + "VALUE"',
    'password = """\nVALUE"""',
    'password = (\n    "VALUE"\n)',
    'k = "VALUE"\nllm = LLM(api_key=k)',
    'k = settings.get("api_key", "VALUE")',
]


def _filled(template, lines, depth=0):
    return template.replace("LINES", "\n".join(" " * depth * (line[:1] != "\t") + line for line in lines.split("\n")))


PLACINGS = {
    **{f"model {lines}": {"agent.yaml": _filled(MODEL, lines, 2)} for lines in UNDER_A_MODEL},
    **{f"server {lines}": {"agent.yaml": _filled(SERVER, lines, 4)} for lines in UNDER_A_SERVER},
    **{
        f"config {lines}": {"config.yaml": _filled(CONFIG, lines, 2), "agent.yaml": AGENT}
        for lines in ("api_key: >-\n  VALUE", "password: a, VALUE", "env:\n  ANY: VALUE")
    },
    **{f"toml {lines}": {"a.toml": _filled(TOML, lines)} for lines in IN_TOML},
    **{f"json {lines}": {"a.agent.json": _filled(JSON, lines)} for lines in IN_OBJECTS},
    **{
        f"typescript {before}{lines}": {"a.ts": _filled(TYPESCRIPT, lines).replace("BEFORE", before)}
        for before, lines in IN_TYPESCRIPT
    },
    **{f"python {lines}": {"crew.py": _filled(PYTHON, lines, 8), **CREW} for lines in IN_PYTHON},
}
"""The first file of each holds the credential."""


def planted(name, value):
    return {path: text.replace("VALUE", value) for path, text in PLACINGS[name].items()}
