import { defineStack } from '@objectstack/spec';

export default defineStack(/*<*/{
  "agents": [
    {
      "name": "tram_desk",
      "label": "Tram Desk",
      "role": "Clerk",
      "instructions": "Give departure times."
    }
  ],
  "skills": [
    {
      "name": "timetable",
      "label": "Timetable",
      "tools": [
        "get_record"
      ]
    }
  ],
  "tools": [
    {
      "name": "next_tram",
      "label": "Next Tram",
      "description": "Finds the next departure.",
      "parameters": {
        "type": "object"
      }
    }
  ]
}/*>*/);
