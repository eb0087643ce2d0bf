count:
  description: Do the job called count.
  expected_output: A short report.
  agent: clerk
  tools: [catalogue]
  output_json: Stock
  callbacks: [log_step]
shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
  context: [count]
  output_pydantic: Report
  output_json: null
spare:
  description: Do the job called spare.
  expected_output: A short report.
  agent: clerk
  context: [count]
  tools: [catalogue]
  markdown: true
