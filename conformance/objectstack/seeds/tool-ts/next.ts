import { defineTool } from '@objectstack/spec';

export default defineTool(/*<*/{
  "name": "next_tram",
  "label": "Next Tram",
  "description": "Finds the next departure.",
  "parameters": {
    "type": "object"
  },
  "outputSchema": {
    "type": "object"
  },
  "objectName": "stop",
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
