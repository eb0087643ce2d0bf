"""Following `where:name` into Python and TypeScript."""

import pytest

from deflint.api import Options, open_file
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.rules.examples import COMPILED, GRAPH
from langgraph.projects import TS_GRAPH, brief, config, python, typescript
from support import write_files

PACKAGE = {"shop/__init__.py": "", "shop/desk.py": COMPILED}
INSTALLABLE = {"pyproject.toml": "", "src/shop/__init__.py": "", "src/shop/desk.py": COMPILED}
HOOKS = """from fastapi import APIRouter, FastAPI
from langgraph_sdk import Auth

guard = Auth()
site = FastAPI()
routes = APIRouter()

@guard.authenticate
async def identify(): ...

def make(): ...

class Maker: ...
"""


@pytest.mark.parametrize(
    ("graph", "files", "expected"),
    [
        ("agent:graph", {}, None),
        ("installed.elsewhere:graph", {}, None),
        ("/deps/agent.py:graph", {}, None),
        ("C:/deps/agent.py:graph", {}, None),
        ("../outside.py:graph", {}, None),
        ("shop.desk:graph", INSTALLABLE, None),
        ("shop.fast:graph", {**PACKAGE, "shop/fast.pyx": ""}, None),
        ("shop.made:graph", {**PACKAGE, ".gitignore": "made.py"}, None),
        ("./agent.py", {}, 'error reference -> "./agent.py:graph"'),
        ("agent.py:graph", {}, 'error reference -> "./agent.py:graph"'),
        ("shop.desk.py:graph", PACKAGE, 'error reference -> "./shop/desk.py:graph"'),
        (":graph", {}, "error reference"),
        ("./agent.py:", {}, 'warning reference -> "./agent.py:graph"'),
        (".\\agent.py:graph", {}, 'warning reference -> "./agent.py:graph"'),
        ("./agent:graph", {}, 'error missing-file -> "./agent.py:graph"'),
        ("./desk.py:graph", PACKAGE, 'error missing-file -> "./shop/desk.py:graph"'),
        ("./desk.py:app", PACKAGE, "error missing-file"),
        ("./shop:graph", PACKAGE, "error missing-file"),
        ("./book.ipynb:graph", {"book.ipynb": "{}"}, "error missing-file"),
        ("./desk.py:graph", PACKAGE | {"desk.md": ""}, 'error missing-file -> "./shop/desk.py:graph"'),
        ("./made.py:graph", {".gitignore": "made.py"}, "warning missing-file"),
        ("shop.dsek:graph", PACKAGE, 'error missing-file -> "shop.desk:graph"'),
        ("shop.counter:graph", INSTALLABLE, "error missing-file"),
        ("shpo:graph", PACKAGE, 'warning missing-file -> "shop:graph"'),
        ("agnet:graph", {}, 'warning missing-file -> "agent:graph"'),
        ("./agent.py:grpah", {}, 'error missing-name -> "./agent.py:graph"'),
        ("shop.desk:app", INSTALLABLE, 'error missing-name -> "shop.desk:graph"'),
        ("./agent.py:builder.compile()", {}, 'error missing-name -> "./agent.py:graph"'),
    ],
)
def test_where_a_python_graph_is(graph, files, expected, check):
    assert brief(check(python(graph, files=files))) == [f"2:17 {expected}"] * bool(expected)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("graph = make()", None),
        ("graph = None\ngraph = make()", None),
        ("from installed import *", None),
        ("from shop.desk import graph", None),
        ("def graph(config): ...", None),
        ("def graph(config, runtime: 'ServerRuntime[Context]'): ...", None),
        ("from langgraph_sdk.runtime import ServerRuntime as R\ndef graph(r: R, config): ...", None),
        ("R = ServerRuntime[int]\ndef graph(r: R, config: dict): ...", None),
        ("@entrypoint()\ndef graph(a, b, c): ...", None),
        ("try:\n    from .parts import graph\nexcept ImportError:\n    from parts import graph", None),
        ("graph = builder.compile(checkpointer=pick_saver())", None),
        ("saver = MemorySaver() if local else None\ngraph = builder.compile(checkpointer=saver)", None),
        ("def make():\n    graph = 1", "error missing-name"),
        ("if __name__ == '__main__':\n    graph = make()", "error missing-name"),
        ("_graph = make()\ndef __getattr__(name): ...", "error missing-name"),
        ("from shop.desk import compiled as graph", "error missing-name"),
        ("from shop import *\nfrom again import *", "error missing-name"),
        ("one = a.compile()\ntwo = b.compile()", "error missing-name"),
        ("graph = None", "error wrong-kind"),
        ("graph = {}", "error wrong-kind"),
        ("from shop import desk as graph", "error wrong-kind"),
        ("from fastapi import FastAPI\ngraph = FastAPI()", "error wrong-kind"),
        ("def graph(model, tools=None): ...", "warning factory-parameters"),
        ("@asynccontextmanager\nasync def graph(config, *rest, **more): ...", "warning factory-parameters"),
        ("from .parts import graph", "warning relative-import"),
        ("graph = builder.compile(MemorySaver()).with_config({})", "warning own-persistence"),
        ("kept = InMemoryStore()\ngraph = create_react_agent(model, store=kept)", "warning own-persistence"),
    ],
)
def test_what_a_python_graph_is(code, expected, check):
    files = {**PACKAGE, "again.py": "from shop import *", "parts.py": COMPILED}
    assert brief(check(python(code=code, files=files))) == [f"2:17 {expected}"] * bool(expected)


@pytest.mark.parametrize("code", ["graph = (", GRAPH + "graph = (", "from parts import graph"])
def test_module_that_does_not_parse_is_one_error(code, check):
    (finding,) = check(python(code=code, files={"parts.py": "graph = ("})).findings
    assert (finding.rule, finding.level, finding.location.column) == ("common/invalid-python", "error", 9)


@pytest.mark.parametrize(
    ("section", "key", "reference", "expected"),
    [
        ("auth", "path", "hooks.py:guard", None),
        ("auth", "path", "hooks:guard", None),
        ("auth", "path", "./lazy.py:guard", None),
        ("auth", "path", "./hooks.py", 'error reference -> "./hooks.py:guard"'),
        ("auth", "path", "", "error reference"),
        ("auth", "path", "./hooks.py:auth", 'error missing-name -> "./hooks.py:guard"'),
        ("auth", "path", "./hooks.py:identify", 'error wrong-kind -> "./hooks.py:guard"'),
        ("auth", "path", "./hooks.py:Maker", 'error wrong-kind -> "./hooks.py:guard"'),
        ("http", "app", "./hooks.py:site", None),
        ("http", "app", "./hooks.py:make", 'error wrong-kind -> "./hooks.py:site"'),
        ("http", "app", "./hooks.py:routes", 'error wrong-kind -> "./hooks.py:site"'),
        ("http", "app", "./hooks.py:guard", 'error wrong-kind -> "./hooks.py:site"'),
        ("store", "path", "hooks.make", None),
        ("store", "path", "", None),
        ("store", "path", "hooks:make", 'error reference -> "hooks.make"'),
        ("store", "path", "hooks.mkae", 'error missing-name -> "hooks.make"'),
        ("priority", "path", "./queue.ts:queue", "error reference"),
    ],
)
def test_other_keys_that_name_python(section, key, reference, expected, check):
    files = {"hooks.py": HOOKS, "lazy.py": "def __getattr__(name): ..."}
    found = brief(check(python(files=files, **{section: {key: reference}})))
    assert found == [f"4:{len(section + key) + 10} {expected}"] * bool(expected)


def test_missing_name_offers_the_factory(check):
    code = GRAPH + "def helper(): ...\ndef make_graph():\n    return builder.compile()\ndel builder\n"
    assert brief(check(python(code=code))) == ['2:17 error missing-name -> "./agent.py:make_graph"']


def test_missing_file_names_the_graph_files_that_nothing_uses(check):
    files = {"shop/desk.py": COMPILED, "test_desk.py": COMPILED, "notes.py": ""}
    (finding,) = check(python(files=files, graphs={"a": "./old.py:graph", "b": "./agent.py:graph"})).findings
    assert finding.help.endswith('no entry uses the graph in "./shop/desk.py"')


def test_embedding_function_is_followed(check):
    result = check(python(code=COMPILED + "def embed(texts): ...", store={"index": {"embed": "./agent.py:embd"}}))
    assert brief(result) == ['4:30 error missing-name -> "./agent.py:embed"']


def test_relative_import_is_mended_by_naming_the_module(check):
    files = {**INSTALLABLE, "src/shop/__init__.py": "from .desk import graph", "src/shop/a.py": "from .desk import *"}
    assert brief(check(python("./src/shop/__init__.py:graph", files=files))) == []
    assert brief(check(python("./src/shop/a.py:graph"))) == ['2:17 warning relative-import -> "shop.a:graph"']


@pytest.mark.parametrize(
    "code",
    [
        "export async function graph() {}",
        "export class graph {}",
        "export let other = 1, graph = make();",
        "export const { a: [graph = 1], ...rest } = make();",
        "export const { graph } = make();",
        "const made = make();\nexport { made as graph };",
        "export { graph } from './parts.js';",
        "export { default as graph } from './parts';",
        "import { graph } from './folder';\nexport { graph };",
        "export * from './folder/index.js';",
        "export * from 'installed';",
        "export { graph } from 'installed';",
        "module.exports = make();",
        "export const graph = <Panel />;",
    ],
)
def test_typescript_export_is_found_or_cannot_be_known(code, check):
    files = {"parts.ts": TS_GRAPH + "export default graph;", "folder/index.ts": "export * from '../parts';"}
    assert brief(check(typescript(code=code, files=files))) == []


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("const graph = builder.compile();", ""),
        ("const graph = builder.compile();\nexport default graph;", "default"),
        ("const graph = builder.compile();\nexport { graph as desk };", "desk"),
        ("export const state = 1, desk = new StateGraph(state).compile();", "desk"),
        ("export const desk = () => { const graph = 1; };", ""),
        ("export const { graph: desk } = make();", ""),
        ("export default function graph() {}", ""),
        ("export interface graph {}\nexport type { graph };\nexport { type graph };", ""),
        ("export * from './agent';", ""),
        ("export * from './parts';\nexport * from './again';", "desk"),
        ("export * as all from './parts';", ""),
        ("export * from './parts';", "desk"),
        ("export { graph } from './parts';", ""),
        ("export const panel = <Panel />;", ""),
    ],
)
def test_typescript_export_is_missing(code, fix, check):
    files = {"parts.ts": "export const desk = await createReactAgent({});", "again.ts": "export * from './parts';"}
    found = brief(check(typescript(code=code, files=files)))
    assert found == ["2:17 error missing-name" + f' -> "./agent.ts:{fix}"' * bool(fix)]


@pytest.mark.parametrize(
    ("graph", "files", "expected"),
    [
        ("agent.ts:graph", {}, None),
        ("./main.mts:", {"main.mts": "export default make();"}, None),
        ("./dist/agent.js:graph", {"dist/agent.js": "stale"}, None),
        ("./lib/agent.js:graph", {"tsconfig.json": '{"compilerOptions": {"outDir": "./lib"}}'}, None),
        ("./agent.js:graph", {".gitignore": "*.js"}, None),
        ("./agent.js:graph", {}, 'error missing-file -> "./agent.ts:graph"'),
        ("./build/agent.ts:graph", {}, 'error missing-file -> "./agent.ts:graph"'),
        ("./agent:graph", {}, 'error missing-file -> "./agent.ts:graph"'),
        ("./agent.ts", {}, 'error reference -> "./agent.ts:graph"'),
        ("./agent.ts:", {}, 'error missing-name -> "./agent.ts:graph"'),
    ],
)
def test_where_a_typescript_graph_is(graph, files, expected, check):
    assert brief(check(typescript(graph, files=files, node_version="20"))) == [f"2:17 {expected}"] * bool(expected)


def test_typescript_auth_without_a_name_is_the_default_export(check):
    files = typescript(files={"auth.ts": "export default new Auth();"}, auth={"path": "./auth.ts"})
    assert brief(check(files)) == ['3:18 warning reference -> "./auth.ts:default"']


@pytest.mark.parametrize(
    ("needs", "files", "expected"),
    [
        (["."], {"src/notes.md": "", ".venv/a.py": ""}, []),
        ([".", "../sibling", "./made"], {".gitignore": "made"}, []),
        (["./requirements.txt"], {"requirements.txt": ""}, ['3:18 warning local-dependency -> "."']),
        (["shop/requirements.txt"], {"shop/requirements.txt": ""}, ['3:18 warning local-dependency -> "./shop"']),
        ([".", "./shpo"], PACKAGE, ['3:23 warning local-dependency -> "./shop"']),
        (["./shop"], PACKAGE, ["3:1 warning outside-dependencies"]),
        (["."], {"src/a.py": ""}, ["3:18 warning reserved-folder"]),
        ([".", "./my-tools"], {"my-tools/__init__.py": ""}, ["3:23 warning reserved-folder"]),
        ([".", "./a", "./b"], {"a/tools/x.py": "", "b/tools/x.py": ""}, ["3:30 warning reserved-folder"]),
    ],
)
def test_what_only_build_refuses(needs, files, expected, check):
    assert brief(check(python(files=files, dependencies=needs))) == expected


def test_paths_start_above_only_where_the_config_is_evidently_used_from_there(check):
    text = config(graphs={"a": "./app/agent.py:graph"}, dependencies=["./app"])
    found = brief(check({"app/langgraph.json": text, "app/agent.py": COMPILED}))
    assert found == ['2:17 error missing-file -> "./agent.py:graph"', "3:18 warning local-dependency"]
    assert brief(check({"Makefile": "dev:\n\tlanggraph dev --config app/langgraph.json\n"})) == []
    assert brief(check({"app/agent.py": GRAPH})) == ['2:17 error missing-name -> "./app/agent.py:builder"']


@pytest.mark.parametrize(
    ("files", "names", "defined_at"),
    [
        (python(code="from shop.desk import graph\nNAME = 1", files=PACKAGE), ["graph", "NAME"], ("desk.py", 4)),
        (
            typescript(code="export * from './b';\nexport const NAME = 1;", files={"b.ts": f"\n{TS_GRAPH}"}),
            ["NAME", "graph"],
            ("b.ts", 2),
        ),
    ],
)
def test_reference_tells_an_editor_where_it_leads_and_what_is_legal(files, names, defined_at, folder):
    write_files(folder, files)
    (reference,) = application_in(open_file("langgraph.json", Options())).references
    place = reference.lookup.place
    assert reference.node.within(*reference.where_span).text == f"./{reference.file.name}"
    assert reference.node.within(*reference.name_span).text == "graph"
    assert (reference.names, reference.fitting_names) == (names, ["graph"])
    assert (place.document.file.name, place.line) == defined_at


@pytest.mark.parametrize(
    ("files", "is_lost"),
    [
        (python(code="from shop.gone import graph", files=PACKAGE), True),
        (python(code="from shop import graph", files={"shop/__init__.py": "from .gone import graph"}), True),
        (python(code="import langgraph\nfrom shop.gone import graph", files=PACKAGE), True),
        (python(code="from installed.gone import graph"), False),
        (python(code="from shop import graph", files={"shop/__init__.py": "from . import graph"}), False),
        (python(code="try:\n from shop.gone import graph\nexcept ImportError: ...", files=PACKAGE), False),
        (python(code="from shop.gone import graph", files={**PACKAGE, "shop/gone.so": ""}), False),
        (python(code="from shop.gone import graph", files={**PACKAGE, ".gitignore": "gone.py"}), False),
        (python(code="from shop.gone import graph", files={"shop/__init__.py": "__path__ += more"}), False),
        (typescript(code="export * from './gone.js';"), True),
        (typescript(code="import { graph } from './old/gone';\nexport { graph };"), True),
        (typescript(code="export { graph } from './gone';", files={"gone.mjs": ""}), False),
        (typescript(code="export { graph } from './dist/gone.js';"), False),
        (typescript(code="export { graph } from '../../gone.js';"), False),
    ],
)
def test_module_from_which_the_name_is_passed_on_is_gone(files, is_lost, check):
    assert brief(check(files)) == ["2:17 error missing-file"] * is_lost
