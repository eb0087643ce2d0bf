"""What rules see and give: files, nodes, definitions, parts, problems and findings."""
