clerk:
  role: Library clerk
  goal: Keep the shelves in order
  backstory: You know every book.
  llm: small
  tools: [catalogue]
  step_callback: log_step
  cache_handler: shared_cache
