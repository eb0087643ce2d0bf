"""Build an app's graph as Dify does at the start of every run. No node is made, so no plug-in or server is needed."""

import importlib
import pkgutil
from pathlib import Path
from types import SimpleNamespace

import graphon.nodes
import yaml
from graphon.graph import Graph
from graphon.nodes.base.node import Node

for module in pkgutil.walk_packages(graphon.nodes.__path__, "graphon.nodes."):
    importlib.import_module(module.name)


class Factory:
    def with_graph_config(self, _graph):
        return self

    def validate_node(self, config):
        return self.create_node(config).execution_type

    def create_node(self, config):
        versions = Node.get_node_type_classes_mapping()[config["data"].type]
        kind = versions.get(config["data"].version) or versions["latest"]
        data = kind.validate_node_data(config["data"])
        return SimpleNamespace(
            id=config["id"],
            node_type=kind.node_type,
            execution_type=kind.execution_type,
            error_strategy=data.error_strategy,
        )


def load(folder: Path) -> None:
    graph = yaml.safe_load((folder / "app.yml").read_bytes())["workflow"]["graph"]
    entry = next(node["id"] for node in graph["nodes"] if node.get("data", {}).get("type") == "start")
    Graph.init(graph_config=graph, node_factory=Factory(), root_node_id=entry)
