import { defineSkill } from '@objectstack/spec';

export default defineSkill(/*<*/{
  "name": "timetable",
  "label": "Timetable",
  "description": "Finds departures.",
  "instructions": "Ask for the stop.",
  "surface": "both",
  "active": true,
  "tools": [
    "query_records",
    "action_*"
  ],
  "triggerConditions": [
    {
      "field": "objectName",
      "operator": "eq",
      "value": "stop"
    },
    {
      "field": "userRole",
      "operator": "not_in",
      "value": [
        "guest"
      ]
    },
    {
      "field": "view",
      "operator": "contains",
      "value": "map"
    }
  ],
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
