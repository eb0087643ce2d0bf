schema: crewai.flow/v1
name: SeedLoans
state:
  type: dict
  default:
    packets: [pea, leek]
methods:
  decide:
    start: true
    router: true
    emit: [lend, refuse]
    do:
      call: expression
      expr: "len(state.packets) <= 5 ? 'lend' : 'refuse'"
  write_slip:
    listen: lend
    do:
      call: agent
      with:
        role: Seed librarian
        goal: Lend seeds that will grow
        backstory: You have kept the village's seed drawers for ten years.
        input: Write a loan slip for ${inputs.packets}.
  apologise:
    listen: refused
    do:
      call: expression
      expr: "'Five packets at most, please.'"
