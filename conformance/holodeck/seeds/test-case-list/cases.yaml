- name: Two questions
  turns:
    - input: What does tea cost?
      ground_truth: Three euros.
      expected_tools: [price]
      retrieval_context: [Tea costs three euros.]
      files:
        - {url: "https://example.invalid/a.png", type: image}
      evaluations:
        - {type: standard, metric: equality}
      turn_config: {level: 1}
    - input: And coffee?
- input: Hello
