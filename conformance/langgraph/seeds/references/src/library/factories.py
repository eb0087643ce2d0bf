from langgraph_sdk.runtime import ServerRuntime

from library.desk import builder


def per_run(config, runtime: ServerRuntime):
    return builder.compile()
