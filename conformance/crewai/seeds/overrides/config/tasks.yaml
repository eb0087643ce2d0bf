shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
  context: [count]
  guardrail: The report is short.
count:
  description: Do the job called count.
  expected_output: A short report.
  markdown: true
