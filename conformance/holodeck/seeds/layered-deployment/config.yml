deployment:
  registry: {url: registry.example.invalid, repository: helper}
  target:
    provider: gcp
    gcp:
      project_id: acme-test
      region: europe-west1
      memory: 512Mi
      cpu: 1
      concurrency: 1000
      timeout: 3600
      min_instances: 0
      max_instances: 1
