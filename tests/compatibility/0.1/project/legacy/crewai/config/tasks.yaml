sort_items:
  description: Sort {itmes} by the skill that each one needs.
  expected_output: A list for each skill.
  agent: menders

plan_tables:
  description: Give each list a table and a time.
  expected_output: A timetable.
  agent: host
  context: sort_items
