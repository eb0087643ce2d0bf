import { defineStack } from '@objectstack/spec';

export default defineStack(/*<*/{
  "agents": {
    "tram_desk": {
      "label": "Tram Desk",
      "role": "Clerk",
      "instructions": "Give departure times."
    },
    "Other": {
      "name": "depot",
      "label": "Tram Desk",
      "role": "Clerk",
      "instructions": "Give departure times."
    }
  }
}/*>*/);
