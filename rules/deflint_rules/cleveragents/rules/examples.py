"""Small projects for the rules' examples."""

from __future__ import annotations

from deflint.api import Example

BUILTIN = "source: builtin\n"
CODE = 'code: |\n  return {"passed": True}\n'
TRANSFORM = 'transform: |\n  def transform(output):\n      return {"passed": bool(output)}\n'


def validation(rest: str = BUILTIN, name: str = "qa/smoke", file: str = "smoke") -> Example:
    return {f"validations/{file}.yaml": f"name: {name}\ndescription: The service starts\n{rest}"}


def wrapping(target: str = "builtin/file-read", rest: str = TRANSFORM, file: str = "smoke") -> Example:
    return validation(f"wraps: {target}\n{rest}", f"qa/{file}", file)


def tool(rest: str = "", name: str = "ops/start") -> Example:
    return {"tools/start.yaml": f"name: {name}\ndescription: Starts the service\n{BUILTIN}{rest}"}
