name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
tools:
  - name: statutes
    type: hierarchical_document
    description: The law.
    defer_loading: true
    source: docs.md
    chunking_strategy: token
    max_chunk_tokens: 2000
    chunk_overlap: 200
    document_domain: academic
    max_subsection_depth: 1
    rrf_k: 1
    search_mode: hybrid
    top_k: 100
    min_score: 1
    semantic_weight: 0.6
    keyword_weight: 0.3
    exact_weight: 0.1
    context_max_tokens: 50
    context_concurrency: 50
    contextual_embeddings: true
    extract_definitions: true
    extract_cross_references: true
    enable_reranking: true
    reranker_model: {provider: openai, name: gpt-4o-mini}
    context_model: {provider: openai, name: gpt-4o-mini}
    embedding_model: text-embedding-3-small
    database: {provider: in-memory}
    keyword_index:
      provider: opensearch
      endpoint: https://example.invalid
      index_name: statutes
      username: reader
      password: ${API_KEY}
      api_key: ${API_KEY}
      verify_certs: true
      timeout_seconds: 120
