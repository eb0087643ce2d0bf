import { defineAgent } from '@objectstack/spec';

export default defineAgent(/*<*/{
  "name": "tram_desk",
  "label": "Tram Desk",
  "role": "Clerk",
  "instructions": "Give departure times.",
  "avatar": "tram.png",
  "surface": "ask",
  "skills": [
    "timetable"
  ],
  "active": true,
  "access": [
    "staff"
  ],
  "permissions": [
    "chat"
  ],
  "model": {
    "provider": "azure_openai",
    "model": "gpt-4o",
    "temperature": 2,
    "maxTokens": 1,
    "topP": 0.9
  },
  "planning": {
    "maxIterations": 100
  },
  "protection": {
    "lock": "no-overlay",
    "reason": "Shipped with the package.",
    "docsUrl": "https://example.com/locks"
  },
  "_lock": "no-overlay",
  "_lockReason": "Shipped.",
  "_lockSource": "package",
  "_provenance": "package",
  "_packageId": "com.example.tram",
  "_packageVersion": "1.0.0",
  "_lockDocsUrl": "https://example.com/locks"
}/*>*/);
