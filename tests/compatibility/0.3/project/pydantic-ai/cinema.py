from pydantic_ai import Agent, RunContext

usher = Agent(
    "gpt-6-luna",
    deps_type=list[str],
    result_type=str,
    instructions="Recommend one of tonight's films.",
    model_settings={"temprature": 0.2},
)


@usher.instructions
def programme(ctx: RunContext[list[str]]) -> str:
    films = ", ".join(ctx.deps)
    print(f"Tonight we show {films}.")


@usher.tool
def seats_left(film: str) -> int:
    """Count the free seats for a film."""
    return 12


if __name__ == "__main__":
    print(usher.run_sync("Something funny, please.", deps=["The General"]).output)
