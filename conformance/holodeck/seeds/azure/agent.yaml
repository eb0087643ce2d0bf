name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
deployment:
  registry: {url: registry.example.invalid, repository: helper}
  target:
    provider: azure
    azure:
      subscription_id: 0a1b2c3d-0000-4000-8000-00000000abcd
      resource_group: agents
      environment_name: test
      location: westeurope
      cpu: 2
      memory: 4Gi
      ingress_external: true
      min_replicas: 0
      max_replicas: 1
