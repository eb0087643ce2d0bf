import { defineAgent } from '@objectstack/spec';

export default defineAgent(/*<*/{
  "name": "tram_desk",
  "label": "Tram Desk",
  "role": "Clerk",
  "instructions": "Give departure times.",
  "memory": {
    "longTerm": {
      "enabled": true,
      "store": "redis",
      "maxEntries": 1
    },
    "reflectionInterval": 1
  },
  "guardrails": {
    "maxTokensPerInvocation": 1,
    "maxExecutionTimeSec": 1,
    "blockedTopics": [
      "fares"
    ]
  },
  "structuredOutput": {
    "format": "json_schema",
    "schema": {
      "type": "object"
    },
    "strict": true,
    "retryOnValidationFailure": true,
    "maxRetries": 0,
    "fallbackFormat": "xml",
    "transformPipeline": [
      "trim",
      "coerce_types"
    ]
  }
}/*>*/);
