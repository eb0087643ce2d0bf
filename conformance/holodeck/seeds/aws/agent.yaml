name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
deployment:
  runtime: container
  protocol: both
  port: 65535
  health_check_path: /health
  platform: linux/amd64
  environment: {STAGE: test}
  registry:
    url: registry.example.invalid
    repository: acme/helper
    tag_strategy: custom
    custom_tag: stable
    credentials_env_prefix: REGISTRY
  target:
    provider: aws
    aws:
      region: eu-west-1
      cpu: 1
      memory: 2048
      health_check_path: /health
      ecr_role_arn: arn:aws:iam::123456789012:role/pull
      auto_scaling_min: 25
      auto_scaling_max: 25
