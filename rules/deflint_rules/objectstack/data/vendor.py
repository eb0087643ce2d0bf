"""Written by `python -m conformance.facts` from @objectstack/spec@17.4.0. Do not edit."""

# fmt: off
PLATFORM_TOOLS = ("add_field", "aggregate_data", "apply_blueprint", "apply_edit", "create_metadata", "create_object",
    "create_package", "create_seed", "delete_field", "describe_metadata", "describe_object", "get_active_package",
    "get_authoring_rules", "get_metadata_schema", "get_package", "get_record", "list_metadata", "list_objects",
    "list_packages", "load_tools", "modify_field", "open_record", "propose_blueprint", "query_data", "query_records",
    "search_knowledge", "set_active_package", "suggest_builder", "test_flow", "todo_write", "toggle_flow",
    "update_metadata", "validate_expression", "verify_build", "visualize_data")
PROVIDERS = ("openai", "azure_openai", "anthropic", "local")
