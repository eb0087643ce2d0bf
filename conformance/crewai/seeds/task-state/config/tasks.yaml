shelve:
  description: Do the job called shelve.
  expected_output: A short report.
  agent: clerk
  output: null
  config: null
  prompt_context: null
  used_tools: 0
  tools_errors: 0
  delegations: 0
  retry_count: 0
  processed_by_agents: []
  start_time: null
  end_time: null
  checkpoint_original_description: null
  checkpoint_original_expected_output: null
  checkpoint_input_description: null
