"""Written by `python -m conformance.facts` from crewai==1.15.44. Do not edit."""

# fmt: off
MARKS = ("after_kickoff", "agent", "before_kickoff", "cache_handler", "callback", "crew", "llm", "output_json",
    "output_pydantic", "task", "tool")
REQUIRED = {"agents": ("role", "goal", "backstory"), "tasks": ("description", "expected_output")}
