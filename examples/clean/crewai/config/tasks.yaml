list_jobs:
  description: List the jobs that a vegetable garden needs in {month}.
  expected_output: Ten jobs, each with the hours that it takes.
  agent: grower

write_rota:
  description: Share the jobs among {volunteers} volunteers.
  expected_output: A rota for one week, as a Markdown table.
  agent: organiser
  context: [list_jobs]
  output_file: rota.md
