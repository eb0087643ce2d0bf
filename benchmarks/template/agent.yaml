# Decides on customers' requests to return goods.

name: returns-desk
description: Answers questions about returns, and decides the simple cases

model:
  provider: ollama
  name: llama3.1:8b
  temperature: 0.2  # Decisions should be repeatable.
  max_tokens: 1200

instructions:
  file: instructions/prompt.md

response_format:
  type: object
  properties:
    decision:
      type: string
      enum: [refund, replace, credit, decline, escalate]
      description: What happens next
    reasons:
      type: array
      description: The clauses that the decision rests on
      items:
        type: object
        properties:
          clause:
            type: string
            description: The heading of the clause
          quote:
            type: string
            description: Its wording
    reply:
      type: string
      description: The answer to send to the customer
    confidence:
      type: number
      minimum: 0
      maximum: 1
  required:
    - decision
    - reply

tools:
  - type: vectorstore
    name: returns_policy
    description: Search the returns policy
    source: data/policy.json
    embedding_model: mxbai-embed-large
    database: main
    top_k: 5
    chunk_size: 400
    chunk_overlap: 50
    min_similarity_score: 0.7
    id_field: id
    vector_field: text
    meta_fields:
      - heading
      - topics

evaluations:
  model:
    provider: ollama
    name: llama3.1:8b
    temperature: 0.0
  metrics:
    - type: rag
      metric_type: faithfulness
      threshold: 0.8

    - type: rag
      metric_type: answer_relevancy
      threshold: 0.7

    - type: geval
      name: Fairness
      criteria: |
        The decision follows the policy, and gives the customer the benefit of any doubt.
        A good answer:
        1. Names the clause that applies
        2. Says what the customer has to do next
        3. Promises nothing that the policy does not
      evaluation_steps:
        - Is the right clause named?
        - Is the next step clear?
        - Is anything promised beyond the policy?
      evaluation_params:
        - input
        - actual_output
      threshold: 0.8

    - type: geval
      name: Tone
      criteria: |
        The reply is short, warm and free of legal language.
        It apologises only where the shop is at fault.
      evaluation_params:
        - actual_output
      threshold: 0.7

test_cases:
  - name: Unopened kettle
    input: "I bought a kettle 12 days ago and never opened it. Can I send it back?"
    ground_truth: "Yes. Unopened goods can be returned within 30 days for a full refund."
    expected_tools:
      - returns_policy

  - name: Late return
    input: "The shoes arrived seven weeks ago and they do not fit."
    ground_truth: "The 30 days have passed, so only store credit is possible."
    expected_tools:
      - returns_policy

  - name: Broken on arrival
    input: "Order 4711 arrived with a cracked screen."
    ground_truth: "Offer a replacement or a refund, and a prepaid label."
    expected_tools:
      - returns_policy

observability:
  enabled: true
  service_name: returns-desk
  traces:
    enabled: true
    sample_rate: 0.5
  metrics:
    enabled: true
    export_interval_ms: 10000
  logs:
    enabled: true
    level: INFO
  exporters:
    otlp:
      enabled: true
      endpoint: http://localhost:4317
      protocol: grpc
