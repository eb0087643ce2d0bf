name: support
model:
  provider: openai
  name: o3
  colour: blue  # deflint: ignore[*/unknown-key] read by the launcher
instructions:
  # deflint: ignore[common/template-balance]
  inline: Greet <<name> warmly.
