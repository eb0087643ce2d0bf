clerk:
  role: Library clerk
  goal: Keep the shelves in order
  backstory: You know every book.
  entity_type: agent
  config: null
  crew: null
  agent_executor: null
  tools_handler: {}
  tools_results: []
  knowledge: null
  knowledge_storage: null
  adapted_agent: false
  execution_context: null
  checkpoint_kickoff_event_id: null
  agent_knowledge_context: null
  crew_knowledge_context: null
  knowledge_search_query: null
