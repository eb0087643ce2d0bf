name: fleet_lookup
label: Fleet Lookup
surface: build
instructions: Find the bikes that are free on a given day.
tools: [query_record]
