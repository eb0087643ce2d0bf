name: helper
model:
  provider: anthropic
  name: claude-sonnet-4-5
instructions:
  inline: Answer briefly.
embedding_provider:
  provider: ollama
  name: nomic-embed-text
tools:
  - name: docs
    type: vectorstore
    description: Product manual.
    defer_loading: false
    source: docs.md
    database:
      provider: qdrant
      connection_string: ${STORE_URL}
    vector_field: [title]
    meta_fields: [year]
    id_field: id
    embedding_model: nomic-embed-text
    record_path: items
    record_prefix: item_
    meta_prefix: meta_
    delimiter: ";"
    field_separator: "|"
    chunk_size: 1
    chunk_overlap: 0
    embedding_dimensions: 10000
    top_k: 100
    min_similarity_score: 1
  - name: archive
    type: vectorstore
    description: Old manuals.
    source: s3://manuals/old
