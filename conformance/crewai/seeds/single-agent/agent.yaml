role: Library clerk
goal: Keep the shelves in order
backstory: You know every book.
conversational: true
llm: gpt-4o
tools: ["custom:catalogue"]
skills: [./skills]
max_iter: 8
