import { defineAgent } from '@objectstack/spec';

export default defineAgent(/*<*/{
  "name": "tram_desk",
  "label": "Tram Desk",
  "role": "Clerk",
  "instructions": "Give departure times.",
  "lifecycle": {
    "id": "trip",
    "description": "One enquiry.",
    "contextSchema": {
      "stop": "string"
    },
    "initial": "asking",
    "on": {
      "CANCEL": "done"
    },
    "states": {
      "asking": {
        "type": "compound",
        "initial": "stop",
        "entry": [
          "greet",
          {
            "type": "log",
            "params": {
              "level": "info"
            }
          }
        ],
        "exit": [
          "thank"
        ],
        "meta": {
          "label": "Asking",
          "description": "Finds the stop.",
          "color": "blue",
          "aiInstructions": "Be brief."
        },
        "on": {
          "FOUND": {
            "target": "done",
            "cond": "known",
            "actions": [
              "note"
            ],
            "description": "Ends."
          },
          "LOST": [
            {
              "target": "done",
              "cond": {
                "type": "tired"
              }
            }
          ]
        },
        "states": {
          "stop": {
            "always": [
              {
                "target": "done",
                "cond": "late"
              }
            ]
          }
        }
      },
      "done": {
        "type": "final"
      }
    }
  }
}/*>*/);
