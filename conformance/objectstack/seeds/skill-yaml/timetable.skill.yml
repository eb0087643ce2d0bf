name: timetable
label: Timetable
description: Finds departures.
instructions: Ask for the stop.
surface: both
active: true
tools:
- query_records
- action_*
triggerConditions:
- field: objectName
  operator: eq
  value: stop
- field: userRole
  operator: not_in
  value:
  - guest
- field: view
  operator: contains
  value: map
