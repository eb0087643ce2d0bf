agent_class: BaseAgent
name: idle
