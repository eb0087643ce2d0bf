shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
  name: shelving
  output_file: out/{day}.md
  async_execution: false
  human_input: false
  markdown: true
  create_directory: true
  allow_crewai_trigger_context: false
  guardrail: The report names a shelf.
  guardrails: [The report is short.]
  guardrail_max_retries: 1
  max_retries: 1
  callback: null
  tool_failure_policy: raise
  artifact:
    identifier: report
    title: Shelf report
    kind: pdf
    file_path: out/report.pdf
  input_files: {}
  security_config: {}
  response_model: null
  converter_cls: null
