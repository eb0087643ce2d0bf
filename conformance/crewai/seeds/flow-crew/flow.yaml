schema: crewai.flow/v1
name: Loans
methods:
  shelve:
    start: true
    do:
      call: crew
      inputs: {title: "${state.title}"}
      with:
        verbose: false
        inputs: {room: east}
        agents:
          clerk:
            role: Library clerk
            goal: Keep the shelves in order
            backstory: You know every book.
        tasks:
          - {name: shelve, description: "Shelve {title}.", expected_output: A report., agent: clerk, markdown: true}
  sort:
    start: true
    do:
      call: crew
      with:
        agents:
          - name: clerk
            role: Library clerk
            goal: Keep the shelves in order
            backstory: You know every book.
        tasks:
          - {description: Sort., expected_output: A list., agent: clerk}
  review:
    start: true
    do: {call: crew, from_declaration: review}
