schema: crewai.flow/v1
name: Loans
methods:
  ask:
    start: true
    do:
      call: agent
      with:
        role: Library clerk
        goal: Keep the shelves in order
        backstory: You know every book.
        input: "Find ${state.title}"
        llm: {model: gpt-4o, max_tokens: 100}
        verbose: false
        max_iter: 3
        tools: ["custom:catalogue"]
        response_format: {python: models.Report}
        artifact: false
        input_files: {last: {artifact: report, version: 1}}
        settings: {cache: true}
