count:
  description: Do the job called count.
  expected_output: A short report.
  agent: clerk
  async_execution: true
mend:
  description: Do the job called mend.
  expected_output: A short report.
  agent: clerk
  async_execution: true
  context: []
sort:
  description: Do the job called sort.
  expected_output: A short report.
  agent: clerk
  async_execution: false
  context: [count, mend]
shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
  async_execution: true
  context: [count]
