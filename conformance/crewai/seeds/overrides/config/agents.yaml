front_desk:
  role: Library front_desk
  goal: Keep the shelves in order
  backstory: You know every book.
  max_iter: 3
  tools: []
porter:
  role: Library porter
  goal: Keep the shelves in order
  backstory: You know every book.
  verbose: false
