"""The fields of each node type, from graphon's models. shapes/nodes.py in the dialect reads the notation."""

import importlib
import json
import pkgutil
from pathlib import Path

import graphon.nodes
from graphon.entities.base_node_data import BaseNodeData
from graphon.file.models import FileUploadConfig
from graphon.nodes.base.node import Node
from graphon.nodes.code import entities as code
from graphon.nodes.loop import entities as loop
from graphon.nodes.parameter_extractor import entities as extractor

# Validators narrow these fields to fewer values than their schema lists.
NARROWED = {
    "Output.type": code._ALLOWED_OUTPUT_FROM_CODE,
    "LoopVariableData.var_type": loop._VALID_VAR_TYPE,
    "ParameterConfig.type": extractor._VALID_PARAMETER_TYPES,
}
UNDERSTOOD = {"type", "$ref", "anyOf", "enum", "items", "additionalProperties", "minimum"}
REMARKS = {"title", "description", "default", "deprecated"}


class Tables:
    def __init__(self):
        self.models, self.choices = {}, {}

    def add(self, model, inherited=()):
        schema = model.model_json_schema()
        self.definitions, self.begun = schema.get("$defs", {}), set()
        return self.model(model.__name__, schema, inherited)

    def model(self, name, schema, inherited=()):
        if name not in self.begun:
            self.begun.add(name)
            fields = {
                key + "*" * (key in schema.get("required", ())): self.notation(part, f"{name}.{key}")
                for key, part in schema["properties"].items()
                if key not in inherited
            }
            assert self.models.setdefault(name, fields) == fields, f"two models are called {name}"
        return name

    def notation(self, schema, field):
        assert schema.keys() <= UNDERSTOOD | REMARKS, f"no notation for {field}: {schema}"
        if field in NARROWED:
            return self.choice(field, sorted(map(str, NARROWED[field])))
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            target = self.definitions[name]
            return self.model(name, target) if "properties" in target else self.notation(target, name)
        if "anyOf" in schema:
            return "|".join(self.notation(part, field) for part in schema["anyOf"])
        if "enum" in schema:
            return self.choice(field, schema["enum"])
        if schema.get("type") in ("array", "object"):
            inner = schema.get("items") or schema.get("additionalProperties")
            member = self.notation(inner, field) if isinstance(inner, dict) else "any"
            assert "|" not in member, f"no notation for {field}: {schema}"
            return member + ("[]" if schema["type"] == "array" else "{}")
        return schema.get("type", "any") + (f">={schema['minimum']}" if "minimum" in schema else "")

    def choice(self, name, values):
        assert self.choices.setdefault(name, values) == values, f"two lists are called {name}"
        return name


def load(folder: Path) -> None:
    for module in pkgutil.walk_packages(graphon.nodes.__path__, "graphon.nodes."):
        importlib.import_module(module.name)
    tables = Tables()
    tables.add(BaseNodeData)
    tables.add(FileUploadConfig)
    nodes = {
        kind: {
            version: tables.add(node._node_data_type, BaseNodeData.model_fields)
            for version, node in sorted(versions.items())
            if version != "latest"
        }
        for kind, versions in sorted(Node.get_node_type_classes_mapping().items())
    }
    facts = {
        "NODES": nodes,
        "MODELS": dict(sorted(tables.models.items())),
        "CHOICES": dict(sorted(tables.choices.items())),
    }
    (folder / "facts.json").write_text(json.dumps(facts))
