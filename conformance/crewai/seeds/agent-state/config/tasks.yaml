shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
