schema: crewai.flow/v1
name: Loans
state: {type: pydantic, ref: "library.models:Report"}
methods:
  count:
    start: true
    do:
      ref: library.steps:count
      with: {shelf: "Shelf ${state.title}"}
  search:
    listen: count
    do:
      call: each
      in: outputs.count
      do:
        - name: find
          if: item != ''
          action: {call: tool, ref: "library.search:CatalogueTool", with: {title: "${item}"}}
